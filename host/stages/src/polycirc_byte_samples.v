// Makes a recording of each row that arrives a byte at a time. A row is CAPACITY samples, and if it
// is COUNTED, a u32 that says how many of them count. That goes out as one more transfer.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_byte_samples #(
    parameter SAMPLE_BITS = 16,
    parameter CAPACITY    = 1,
    parameter COUNTED     = 0,
    parameter COUNT_BITS  = $clog2(CAPACITY + 1)
) (
    input  wire                   aclk,
    input  wire                   aresetn,

    input  wire [            7:0] s_axis_tdata,
    input  wire                   s_axis_tvalid,
    output wire                   s_axis_tready,

    output wire [SAMPLE_BITS-1:0] m_axis_tdata,
    output wire                   m_axis_tlast,
    // With m_axis_tlast: that u32, held from 1 to CAPACITY.
    output wire [ COUNT_BITS-1:0] limit_o,
    output reg                    m_axis_tvalid,
    input  wire                   m_axis_tready
);
  localparam BITS = SAMPLE_BITS > 32 ? SAMPLE_BITS : 32, BYTE_BITS = $clog2(BITS / 8);
  localparam LAST_BYTE = SAMPLE_BITS / 8 - 1, LAST_SAMPLE = COUNTED != 0 ? CAPACITY : CAPACITY - 1;

  // The newest byte is at the top.
  reg [      BITS-1:0] bytes_q;
  reg [ BYTE_BITS-1:0] byte_q;
  reg [COUNT_BITS-1:0] sample_q;

  wire [31:0] count = bytes_q[BITS-1-:32];
  assign limit_o = count == 0 ? 1 : count > CAPACITY ? CAPACITY[COUNT_BITS-1:0] : count[COUNT_BITS-1:0];
  assign m_axis_tdata = bytes_q[BITS-1-:SAMPLE_BITS];
  assign m_axis_tlast = sample_q == LAST_SAMPLE[COUNT_BITS-1:0];
  assign s_axis_tready = !m_axis_tvalid;
  wire completes = byte_q == (COUNTED != 0 && m_axis_tlast ? 3 : LAST_BYTE[BYTE_BITS-1:0]);

  always @(posedge aclk) begin
    if (s_axis_tvalid && s_axis_tready) begin
      bytes_q       <= {s_axis_tdata, bytes_q[BITS-1:8]};
      byte_q        <= completes ? {BYTE_BITS{1'b0}} : byte_q + 1'b1;
      m_axis_tvalid <= completes;
    end
    if (m_axis_tvalid && m_axis_tready) begin
      m_axis_tvalid <= 1'b0;
      sample_q      <= m_axis_tlast ? {COUNT_BITS{1'b0}} : sample_q + 1'b1;
    end
    if (!aresetn) {m_axis_tvalid, byte_q, sample_q} <= {(1 + BYTE_BITS + COUNT_BITS) {1'b0}};
    if (!aresetn) bytes_q <= 0;  // for the reason that the front end's delays are reset
  end
endmodule

`default_nettype wire
