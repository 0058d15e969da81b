// Stands between a DMA engine's packets of 32-bit words, and a core that takes bytes.
//
// Rows lie end to end in the bytes that tkeep marks. A result goes out as a word for each field. If
// its row had the last byte of a packet, the result ends a packet too.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_packets #(
    parameter ROW_BYTES  = 1,
    parameter FIELDS     = 2,
    parameter FIELD_BITS = 16,
    // The core holds fewer than 2^PLACE_BITS rows at once.
    parameter PLACE_BITS = 1
) (
    input  wire                         aclk,
    input  wire                         aresetn,

    input  wire [                 31:0] s_axis_tdata,
    input  wire [                  3:0] s_axis_tkeep,
    input  wire                         s_axis_tlast,
    input  wire                         s_axis_tvalid,
    output wire                         s_axis_tready,

    output reg  [                 31:0] m_axis_tdata,
    output wire                         m_axis_tlast,
    output wire                         m_axis_tvalid,
    input  wire                         m_axis_tready,

    output wire [                  7:0] byte_o,
    output wire                         byte_valid_o,
    input  wire                         byte_ready_i,

    input  wire [FIELDS*FIELD_BITS-1:0] result_i,
    input  wire                         result_valid_i,
    output wire                         result_ready_o
);
  localparam COUNT_BITS = $clog2(ROW_BYTES + 1), FIELD_COUNT_BITS = $clog2(FIELDS);
  localparam LAST_BYTE = ROW_BYTES - 1, LAST_FIELD = FIELDS - 1;

  reg [1:0] lane_q;
  reg [COUNT_BITS-1:0] count_q;
  reg [FIELD_COUNT_BITS-1:0] field_q;
  reg ended_q;  // a packet has ended within the present row

  wire room, row_ends_packet;
  wire kept = s_axis_tkeep[lane_q];
  wire word_ends = s_axis_tkeep >> lane_q <= 4'd1;
  wire steps = s_axis_tvalid && (!kept || (byte_ready_i && room));
  wire entering = byte_valid_o && byte_ready_i;
  wire ended = ended_q || (s_axis_tlast && word_ends);
  wire row_ends = entering && count_q == LAST_BYTE[COUNT_BITS-1:0];
  assign byte_o = s_axis_tdata[8*lane_q+:8];
  assign byte_valid_o = s_axis_tvalid && kept && room;
  assign s_axis_tready = steps && word_ends;

  wire result_ends = field_q == LAST_FIELD[FIELD_COUNT_BITS-1:0];
  assign m_axis_tvalid = result_valid_i;
  assign m_axis_tlast = result_ends && row_ends_packet;
  assign result_ready_o = m_axis_tready && result_ends;
  always @* begin
    m_axis_tdata = 32'd0;
    m_axis_tdata[FIELD_BITS-1:0] = result_i[field_q*FIELD_BITS+:FIELD_BITS];
  end

  polycirc_ids #(.ID_BITS(1), .PLACE_BITS(PLACE_BITS)) endings (
      .aclk(aclk), .aresetn(aresetn),
      .entering_i(row_ends), .last_i(1'b0), .id_i(ended), .room_o(room),
      .leaving_i(result_valid_i && result_ready_o), .id_o(row_ends_packet)
  );

  always @(posedge aclk) begin
    if (steps) lane_q <= word_ends ? 2'd0 : lane_q + 1'b1;
    if (entering) begin
      count_q <= row_ends ? {COUNT_BITS{1'b0}} : count_q + 1'b1;
      ended_q <= ended && !row_ends;
    end
    if (m_axis_tvalid && m_axis_tready) field_q <= result_ends ? {FIELD_COUNT_BITS{1'b0}} : field_q + 1'b1;
    if (!aresetn) {lane_q, count_q, field_q, ended_q} <= {(3 + COUNT_BITS + FIELD_COUNT_BITS) {1'b0}};
  end
endmodule

`default_nettype wire
