// Flow control for a pipeline of STAGES registers. The whole pipeline waits when its output does,
// so s_axis_tready follows m_axis_tready within the clock.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_flow #(
    parameter STAGES = 1
) (
    input  wire              aclk,
    input  wire              aresetn,
    input  wire              s_axis_tvalid,
    output wire              s_axis_tready,
    output wire              m_axis_tvalid,
    input  wire              m_axis_tready,
    // A stage loads only when a row reaches it, so an idle pipeline does not toggle, and the last
    // result stays on the output.
    output wire [STAGES-1:0] load_o
);
  reg  [STAGES-1:0] valid_q;
  wire [  STAGES:0] arriving = {valid_q, s_axis_tvalid};

  assign m_axis_tvalid = arriving[STAGES];
  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;
  assign load_o        = arriving[STAGES-1:0] & {STAGES{s_axis_tready}};

  always @(posedge aclk) begin
    if (!aresetn) valid_q <= {STAGES{1'b0}};
    else if (s_axis_tready) valid_q <= arriving[STAGES-1:0];
  end
endmodule

`default_nettype wire
