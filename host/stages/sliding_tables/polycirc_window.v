// The planes of the pixels above and to the left of the last that was shifted in. Plane p of the
// pixel that is y lines up and x columns left is bit (y * COLUMNS + x) * PLANES + p.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_window #(
    parameter PLANES      = 1,
    parameter COLUMNS     = 1,
    parameter LINES       = 1,
    parameter WIDTH       = 1,
    parameter COLUMN_BITS = 1
) (
    input  wire                            aclk,
    input  wire                            aresetn,
    input  wire                            shift_i,
    input  wire [         COLUMN_BITS-1:0] column_i,
    input  wire [         COLUMN_BITS-1:0] next_column_i,
    input  wire [              PLANES-1:0] planes_i,
    output wire [LINES*COLUMNS*PLANES-1:0] bits_o
);
  // The new pixel, and those straight above it.
  wire [LINES*PLANES-1:0] entering;
  assign entering[PLANES-1:0] = planes_i;

  genvar y;
  generate
    if (LINES == 1) begin : one_line
      wire unused_columns = &{1'b0, column_i, next_column_i};
    end else begin : lines
      polycirc_line_buffer #(
          .BITS((LINES - 1) * PLANES), .WIDTH(WIDTH), .COLUMN_BITS(COLUMN_BITS)
      ) buffer (
          .aclk(aclk), .shift_i(shift_i), .column_i(column_i), .next_column_i(next_column_i),
          .value_i(entering[(LINES-1)*PLANES-1:0]), .above_o(entering[LINES*PLANES-1:PLANES])
      );
    end
    for (y = 0; y < LINES; y = y + 1) begin : line
      polycirc_delay #(.BITS(PLANES), .DEPTH(COLUMNS)) pixels (
          .aclk(aclk), .aresetn(aresetn), .shift_i(shift_i),
          .value_i(entering[y*PLANES+:PLANES]), .values_o(bits_o[y*COLUMNS*PLANES+:COLUMNS*PLANES])
      );
    end
  endgenerate
endmodule

`default_nettype wire
