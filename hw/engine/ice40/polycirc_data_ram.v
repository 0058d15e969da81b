// Words of 32 bits behind one port, in an iCE40 UltraPlus's SPRAM. Two of those make a bank of 64 KiB,
// and the chip has two banks. Only the one that is addressed wakes.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_data_ram #(
    parameter ADDRESS_BITS = 15
) (
    input  wire                    aclk,
    input  wire [ADDRESS_BITS-1:0] address_i,
    input  wire [             3:0] write_lanes_i,
    input  wire [            31:0] data_i,
    input  wire                    read_i,  // never together with a write
    output wire [            31:0] data_o   // in the next clock
);
  localparam BANKS = ADDRESS_BITS > 14 ? 2 : 1;
  wire [14:0] address = address_i;
  wire [63:0] banks;
  wire writes = |write_lanes_i;

  reg bank_q;
  always @(posedge aclk) if (read_i) bank_q <= address[14];
  assign data_o = BANKS > 1 && bank_q ? banks[63:32] : banks[31:0];

  genvar n;
  generate
    for (n = 0; n < 2 * BANKS; n = n + 1) begin : halves
      wire [1:0] lanes = write_lanes_i[2*(n%2)+:2];
      SB_SPRAM256KA ram (
          .CLOCK(aclk), .CHIPSELECT((read_i || writes) && address[14] == n / 2), .ADDRESS(address[13:0]),
          .WREN(writes), .MASKWREN({{2{lanes[1]}}, {2{lanes[0]}}}), .DATAIN(data_i[16*(n%2)+:16]),
          .DATAOUT(banks[16*n+:16]), .STANDBY(1'b0), .SLEEP(1'b0), .POWEROFF(1'b1)  // which is active low
      );
    end
  endgenerate
endmodule

`default_nettype wire
