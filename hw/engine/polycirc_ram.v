// A RAM with one port that writes and one that reads, which any tool maps to block RAM. Nothing
// relies on a word that is read at the edge that writes it.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_ram #(
    parameter ADDRESS_BITS = 8,
    parameter WIDTH        = 16
) (
    input  wire                    aclk,

    input  wire                    write_i,
    input  wire [ADDRESS_BITS-1:0] write_address_i,
    input  wire [       WIDTH-1:0] data_i,

    input  wire                    read_i,
    input  wire [ADDRESS_BITS-1:0] read_address_i,
    output reg  [       WIDTH-1:0] data_o
);
  (* no_rw_check *) reg [WIDTH-1:0] words[0:(1<<ADDRESS_BITS)-1];

  always @(posedge aclk) begin
    if (write_i) words[write_address_i] <= data_i;
    if (read_i) data_o <= words[read_address_i];
  end
endmodule

`default_nettype wire
