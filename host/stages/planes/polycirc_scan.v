// Where in its image the pixel that is on offer lies. The first after a reset is at the top left.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_scan #(
    parameter WIDTH       = 1,
    parameter HEIGHT      = 1,
    parameter COLUMN_BITS = 1,
    parameter LINE_BITS   = 1
) (
    input  wire                   aclk,
    input  wire                   aresetn,
    input  wire                   shift_i,  // that pixel is taken
    output reg  [COLUMN_BITS-1:0] column_o,
    output wire [COLUMN_BITS-1:0] next_column_o,
    output reg  [  LINE_BITS-1:0] line_o
);
  localparam LAST_COLUMN = WIDTH - 1, LAST_LINE = HEIGHT - 1;

  wire line_ends = column_o == LAST_COLUMN[COLUMN_BITS-1:0];
  wire image_ends = line_ends && line_o == LAST_LINE[LINE_BITS-1:0];
  assign next_column_o = line_ends ? {COLUMN_BITS{1'b0}} : column_o + 1'b1;

  always @(posedge aclk) begin
    if (!aresetn) column_o <= {COLUMN_BITS{1'b0}};
    else if (shift_i) column_o <= next_column_o;

    if (!aresetn || shift_i && image_ends) line_o <= {LINE_BITS{1'b0}};
    else if (shift_i && line_ends) line_o <= line_o + 1'b1;
  end
endmodule

`default_nettype wire
