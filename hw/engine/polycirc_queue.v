// First in, first out. A value appears in the clock after it is popped.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_queue #(
    parameter ADDRESS_BITS = 10,
    parameter WIDTH        = 17
) (
    input  wire             aclk,
    input  wire             clear_i,

    input  wire             push_i,
    input  wire [WIDTH-1:0] data_i,
    output wire             full_o,

    input  wire             pop_i,
    output wire [WIDTH-1:0] data_o,
    output wire             empty_o
);
  // Their top bits count laps, which tells full from empty.
  reg [ADDRESS_BITS:0] pushed_q, popped_q;
  assign empty_o = pushed_q == popped_q;
  assign full_o  = pushed_q == {!popped_q[ADDRESS_BITS], popped_q[ADDRESS_BITS-1:0]};

  always @(posedge aclk) begin
    if (push_i) pushed_q <= pushed_q + 1'b1;
    if (pop_i) popped_q <= popped_q + 1'b1;
    if (clear_i) {pushed_q, popped_q} <= {2 * ADDRESS_BITS + 2{1'b0}};
  end

  polycirc_ram #(.ADDRESS_BITS(ADDRESS_BITS), .WIDTH(WIDTH)) ram (
      .aclk(aclk), .write_i(push_i), .write_address_i(pushed_q[ADDRESS_BITS-1:0]), .data_i(data_i),
      .read_i(pop_i), .read_address_i(popped_q[ADDRESS_BITS-1:0]), .data_o(data_o)
  );
endmodule

`default_nettype wire
