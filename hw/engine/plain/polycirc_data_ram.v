// Words of 32 bits behind one port, with a RAM for each byte's lane.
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
  genvar lane;
  generate
    for (lane = 0; lane < 4; lane = lane + 1) begin : lanes
      polycirc_ram #(.ADDRESS_BITS(ADDRESS_BITS), .WIDTH(8)) ram (
          .aclk(aclk), .write_i(write_lanes_i[lane]), .write_address_i(address_i), .data_i(data_i[8*lane+:8]),
          .read_i(read_i), .read_address_i(address_i), .data_o(data_o[8*lane+:8])
      );
    end
  endgenerate
endmodule

`default_nettype wire
