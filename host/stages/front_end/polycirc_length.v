// The length of a vector of three signed axes, to within about 3 %, in three registered steps.
//
// With the axes' sizes in order, it is the greater of high + middle / 4 and of
// (12 high + 10 middle + 5 low) / 16. Those are two planes that nearly touch the sphere.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_length (
    input  wire        aclk,
    input  wire [ 2:0] load_i,  // for each step
    input  wire [15:0] x_i,
    input  wire [15:0] y_i,
    input  wire [15:0] z_i,
    output reg  [15:0] length_o
);
  function [15:0] size_of(input [15:0] axis);
    size_of = (axis ^ {16{axis[15]}}) + {15'd0, axis[15]};
  endfunction

  reg [15:0] x_q, y_q, z_q, high_q, middle_q, low_q;
  wire x_over_y = x_q > y_q, x_over_z = x_q > z_q, y_over_z = y_q > z_q;

  // In sixteenths, and as shifts, so that no tool reaches for a multiplier. The second plane is
  // 12 high + 5 (2 middle + low).
  wire [17:0] lesser = {1'b0, middle_q, 1'b0} + {2'd0, low_q};
  wire [19:0] near_axis = {high_q, 4'd0} + {2'd0, middle_q, 2'd0};
  wire [19:0] diagonal = ({1'b0, high_q, 3'd0} + {2'd0, high_q, 2'd0}) + ({lesser, 2'd0} + {2'd0, lesser});
  wire unused_fractions = &{1'b0, near_axis[3:0], diagonal[3:0]};

  always @(posedge aclk) begin
    if (load_i[0]) {x_q, y_q, z_q} <= {size_of(x_i), size_of(y_i), size_of(z_i)};
    if (load_i[1]) begin
      high_q   <= x_over_y && x_over_z ? x_q : y_over_z ? y_q : z_q;
      middle_q <= x_over_y != x_over_z ? x_q : x_over_y == y_over_z ? y_q : z_q;
      low_q    <= !x_over_y && !x_over_z ? x_q : y_over_z ? z_q : y_q;
    end
    if (load_i[2]) length_o <= near_axis[19:4] > diagonal[19:4] ? near_axis[19:4] : diagonal[19:4];
  end
endmodule

`default_nettype wire
