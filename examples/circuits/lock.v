// A lock with two keys and four states. Its table of moves, and the states that open it, are inputs.
module lock (
    input  wire        clk,
    input  wire [15:0] moves,
    input  wire [ 3:0] opens,
    input  wire        key,
    output wire        open
);
  reg [1:0] state = 2'd0;
  always @(posedge clk) state <= moves[{state, key, 1'b0}+:2];
  assign open = opens[state];
endmodule
