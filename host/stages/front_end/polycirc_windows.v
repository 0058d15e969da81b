// Keeps time for a front end, which has three registers in a row: the running totals, the filters'
// responses and the pools. They take a sample every clock, and all wait while a result does.
//
// A window starts at every HOP samples of a recording. A sample's phase is its place in its hop.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_windows #(
    parameter WINDOW     = 1,
    parameter HOP        = 1,
    parameter PHASE_BITS = 1
) (
    input  wire                  aclk,
    input  wire                  aresetn,
    input  wire                  s_axis_tlast,
    input  wire                  s_axis_tvalid,
    output wire                  s_axis_tready,
    output reg                   m_axis_tvalid,
    input  wire                  m_axis_tready,

    // Each is high when a sample enters that register. Two come with that sample's phase.
    output wire                  add_o,
    output reg  [PHASE_BITS-1:0] add_phase_o,
    output wire                  respond_o,
    output wire                  pool_o,
    output reg  [PHASE_BITS-1:0] pool_phase_o
);
  // A window's last sample comes after so many whole hops, at this phase.
  localparam HOPS = (WINDOW - 1) / HOP, END = (WINDOW - 1) % HOP, LAST = HOP - 1;
  localparam HOP_BITS = $clog2(HOPS + 2);

  reg [  HOP_BITS-1:0] hops_q;
  reg [PHASE_BITS-1:0] added_phase_q;
  reg added_q, responded_q, added_end_q, responded_end_q;

  wire filled = hops_q == HOPS[HOP_BITS-1:0];
  wire hop_ends = add_phase_o == LAST[PHASE_BITS-1:0];
  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;
  assign add_o         = s_axis_tready && s_axis_tvalid;
  assign respond_o     = s_axis_tready && added_q;
  assign pool_o        = s_axis_tready && responded_q;

  always @(posedge aclk) begin
    if (add_o) begin
      add_phase_o <= hop_ends ? {PHASE_BITS{1'b0}} : add_phase_o + 1'b1;
      if (hop_ends && !filled) hops_q <= hops_q + 1'b1;
    end
    if (!aresetn || (add_o && s_axis_tlast)) begin
      add_phase_o <= {PHASE_BITS{1'b0}};
      hops_q      <= {HOP_BITS{1'b0}};
    end
    if (s_axis_tready) begin
      {pool_phase_o, added_phase_q} <= {added_phase_q, add_phase_o};
      {responded_end_q, added_end_q} <= {added_end_q, filled && add_phase_o == END[PHASE_BITS-1:0]};
      {m_axis_tvalid, responded_q, added_q} <= {responded_q && responded_end_q, added_q, s_axis_tvalid};
    end
    if (!aresetn) {m_axis_tvalid, responded_q, added_q} <= 3'b000;
  end
endmodule

`default_nettype wire
