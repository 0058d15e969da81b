// Stores a recording as it comes, a sample a clock, and then plays it as LENGTH samples: stretched
// evenly, or repeated. It keeps only the first CAPACITY, and takes no more until it has finished.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_replay #(
    parameter SAMPLE_BITS = 16,
    parameter CAPACITY    = 1,
    parameter LENGTH      = 1,
    parameter REPEATS     = 0,
    parameter COUNT_BITS  = $clog2(CAPACITY + 1)
) (
    input  wire                   aclk,
    input  wire                   aresetn,

    input  wire [SAMPLE_BITS-1:0] s_axis_tdata,
    input  wire                   s_axis_tlast,
    // With s_axis_tlast: at most this many of the samples count. It is not zero.
    input  wire [ COUNT_BITS-1:0] limit_i,
    input  wire                   s_axis_tvalid,
    output wire                   s_axis_tready,

    output reg  [SAMPLE_BITS-1:0] m_axis_tdata,
    output reg                    m_axis_tvalid,
    input  wire                   m_axis_tready
);
  localparam ADDRESS_BITS = CAPACITY > 1 ? $clog2(CAPACITY) : 1;
  localparam SUM_BITS = $clog2(CAPACITY + LENGTH + 1) + 1, LEFT_BITS = $clog2(LENGTH + 1);
  localparam [SUM_BITS-1:0] WHOLE = LENGTH[SUM_BITS-1:0];

  reg [SAMPLE_BITS-1:0] samples[0:CAPACITY-1];
  reg [COUNT_BITS-1:0] count_q, at_q;
  reg [LEFT_BITS-1:0] left_q;
  // Sample i of the output is floor(i * count / LENGTH), and this is what that division leaves.
  reg [SUM_BITS-1:0] remainder_q;

  wire playing = left_q != 0;
  assign s_axis_tready = !playing && !m_axis_tvalid;
  wire takes = s_axis_tvalid && s_axis_tready;
  wire stores = takes && count_q != CAPACITY[COUNT_BITS-1:0];
  wire [COUNT_BITS-1:0] count = stores ? count_q + 1'b1 : count_q;

  // A recording that shrinks spends a clock on each sample that it skips.
  wire plays = playing && remainder_q < WHOLE && (!m_axis_tvalid || m_axis_tready);
  wire [SUM_BITS-1:0] stride = REPEATS != 0 ? WHOLE : {{(SUM_BITS - COUNT_BITS) {1'b0}}, count_q};
  wire [SUM_BITS-1:0] sum = plays ? remainder_q + stride : remainder_q;
  wire [COUNT_BITS-1:0] next = at_q + 1'b1;

  always @(posedge aclk) begin
    if (stores) samples[count_q[ADDRESS_BITS-1:0]] <= s_axis_tdata;
    if (plays) m_axis_tdata <= samples[at_q[ADDRESS_BITS-1:0]];
    m_axis_tvalid <= aresetn && (plays || (m_axis_tvalid && !m_axis_tready));

    count_q <= takes && s_axis_tlast && limit_i < count ? limit_i : count;
    if (takes && s_axis_tlast) left_q <= LENGTH[LEFT_BITS-1:0];
    if (plays) left_q <= left_q - 1'b1;
    remainder_q <= sum >= WHOLE ? sum - WHOLE : sum;
    if (sum >= WHOLE) at_q <= next == count_q ? {COUNT_BITS{1'b0}} : next;
    if (!aresetn || (plays && left_q == 1)) begin
      {count_q, at_q} <= {(2 * COUNT_BITS) {1'b0}};
      left_q          <= {LEFT_BITS{1'b0}};
      remainder_q     <= {SUM_BITS{1'b0}};
    end
  end
endmodule

`default_nettype wire
