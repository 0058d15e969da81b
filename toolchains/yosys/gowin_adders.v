// Maps adders to Gowin's carry chains. Yosys 0.23's own map leaves BI out of X, so that its
// comparisons are wrong for equal numbers.
(* techmap_celltype = "$alu" *)
module gowin_adder #(
    parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1
) (
    (* force_downto *) input [A_WIDTH-1:0] A,
    (* force_downto *) input [B_WIDTH-1:0] B,
    input CI, BI,
    output [Y_WIDTH-1:0] X, Y, CO
);
  wire _TECHMAP_FAIL_ = Y_WIDTH < 3;  // LUTs do better

  wire [Y_WIDTH-1:0] a, b;
  wire [Y_WIDTH:0] carries = {CO, CI};
  generate
    if (A_SIGNED) assign a = $signed(A); else assign a = A;
    if (B_SIGNED) assign b = $signed(B); else assign b = B;
  endgenerate
  assign X = a ^ (BI ? ~b : b);

  localparam ADD_OR_SUBTRACT = 2;
  genvar k;
  for (k = 0; k < Y_WIDTH; k = k + 1) begin : place
    ALU #(.ALU_MODE(ADD_OR_SUBTRACT)) adder (
        .I0(a[k]), .I1(b[k]), .I3(!BI), .CIN(carries[k]), .SUM(Y[k]), .COUT(CO[k])
    );
  end
endmodule
