// 32 registers, in a RAM for each of the two ports that read them. A word that is written and read at
// one edge has not reached the RAMs, and comes from a register beside them.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_register_file (
    input  wire        aclk,

    input  wire        read_i,
    input  wire [ 4:0] first_address_i,
    output wire [31:0] first_o,
    input  wire [ 4:0] second_address_i,
    output wire [31:0] second_o,

    input  wire        write_i,  // only together with read_i
    input  wire [ 4:0] write_address_i,
    input  wire [31:0] data_i
);
  wire [31:0] first, second;
  polycirc_ram #(.ADDRESS_BITS(5), .WIDTH(32)) first_copy (
      .aclk(aclk), .write_i(write_i), .write_address_i(write_address_i), .data_i(data_i),
      .read_i(read_i), .read_address_i(first_address_i), .data_o(first)
  );
  polycirc_ram #(.ADDRESS_BITS(5), .WIDTH(32)) second_copy (
      .aclk(aclk), .write_i(write_i), .write_address_i(write_address_i), .data_i(data_i),
      .read_i(read_i), .read_address_i(second_address_i), .data_o(second)
  );

  reg [31:0] written_q;
  reg first_is_new_q, second_is_new_q;
  always @(posedge aclk) begin
    if (write_i) written_q <= data_i;
    if (read_i) begin
      first_is_new_q  <= write_i && write_address_i == first_address_i;
      second_is_new_q <= write_i && write_address_i == second_address_i;
    end
  end
  assign first_o  = first_is_new_q ? written_q : first;
  assign second_o = second_is_new_q ? written_q : second;
endmodule

`default_nettype wire
