// Gives what was shifted in at the same column of the line above. It reads a pixel ahead, so that
// its memory can be a block RAM. Above an image's first line it gives junk.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_line_buffer #(
    parameter BITS        = 1,
    parameter WIDTH       = 1,
    parameter COLUMN_BITS = 1
) (
    input  wire                   aclk,
    input  wire                   shift_i,
    input  wire [COLUMN_BITS-1:0] column_i,
    input  wire [COLUMN_BITS-1:0] next_column_i,
    input  wire [       BITS-1:0] value_i,
    output reg  [       BITS-1:0] above_o
);
  generate
    if (WIDTH == 1) begin : one_column
      wire unused_columns = &{1'b0, column_i, next_column_i};
      always @(posedge aclk) if (shift_i) above_o <= value_i;
    end else begin : columns
      (* no_rw_check *)  // the two columns always differ
      reg [BITS-1:0] line[0:WIDTH-1];
      always @(posedge aclk) begin
        if (shift_i) begin
          line[column_i] <= value_i;
          above_o <= line[next_column_i];
        end
      end
    end
  endgenerate
endmodule

`default_nettype wire
