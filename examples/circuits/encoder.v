// Decodes a 4-track absolute rotary encoder, whichever way its tracks were wired. A Gray code with
// swapped or inverted tracks is still an affine function over Z2, so each bit of the position is
// some of the tracks XORed together, perhaps inverted.
`default_nettype none

module encoder (
    input  wire [15:0] taps,
    input  wire [ 3:0] invert,
    input  wire [ 3:0] tracks,
    output wire [ 3:0] position
);
  genvar i;
  generate
    for (i = 0; i < 4; i = i + 1) begin : position_bit
      assign position[i] = invert[i] ^ (^(taps[4*i+:4] & tracks));
    end
  endgenerate
endmodule
