// Scores a row against tables of counters, and learns from it.
//
// An entry votes when its counter is not negative. A rule outside is told whether the label leads its
// best rival by MARGIN votes. If it says to raise, the counters that the row addresses go up by one in
// the label's tables and down by one in the rival's. What counts there is a class's standing: its
// score plus its head start.
//
// With only one class, a weight is the top WEIGHT_BITS of its counter, and the rule says
// whether to raise, to lower, or to do both in turn.
//
// Table t is in bank t % LANES, at slot t / LANES. A walk over a class's tables visits one slot of
// every bank each clock, through these stages:
//
//   walk -> 1 look up the wiring -> 2 read the banks -> 3 count or write back -> 4 compare
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_learner #(
    parameter CLASSES       = 2,
    parameter TABLES        = 4,
    parameter FAN_IN        = 2,
    parameter COUNTER_BITS  = 8,
    parameter WEIGHT_BITS   = 1,
    parameter LABELS        = CLASSES,
    // Raising goes to rule_entry_i of every table, and not to the row's entries.
    parameter FORGETS       = 0,
    parameter MARGIN        = 1,
    parameter SCORE_BITS    = 2,
    parameter STANDING_BITS = SCORE_BITS,
    parameter LANE_BITS     = 1,
    parameter SLOT_BITS     = 1,
    parameter LANES         = 1 << LANE_BITS,
    parameter CLASS_BITS    = CLASSES == 1 ? 1 : $clog2(CLASSES),
    parameter TABLE_BITS    = SLOT_BITS + LANE_BITS
) (
    input  wire                          aclk,
    input  wire                          aresetn,

    // The row is not copied: its source holds it until s_axis_tready, when the work is done.
    input  wire [                  16:0] s_axis_tuser,    // {learn, label}
    input  wire                          s_axis_tvalid,
    output wire                          s_axis_tready,

    // The answer from before the row was learnt. It stays until the next row starts.
    output reg  [        CLASS_BITS-1:0] class_o,
    output reg  [CLASSES*SCORE_BITS-1:0] scores_o,
    output reg                           m_axis_tvalid,
    input  wire                          m_axis_tready,

    // One counter at a time, between rows. Hold the request until state_ready_o.
    input  wire                          state_valid_i,
    output wire                          state_ready_o,
    input  wire                          state_write_i,
    input  wire [                  31:0] state_address_i,  // table * 2^FAN_IN + entry
    input  wire [                   7:0] state_wdata_i,
    output reg  [                   7:0] state_rdata_o,

    // The model's wiring, which is combinational.
    output wire [        CLASS_BITS-1:0] wiring_class_o,
    input  wire [        TABLE_BITS-1:0] wiring_first_table_i,
    input  wire [        TABLE_BITS-1:0] wiring_last_table_i,
    output wire [        CLASS_BITS-1:0] wiring_scored_o,
    input  wire [     STANDING_BITS-1:0] wiring_head_start_i,
    output wire [         SLOT_BITS-1:0] wiring_slot_o,
    input  wire [      LANES*FAN_IN-1:0] wiring_entries_i,

    // The rule. It chooses among the lanes of rule_slot_o.
    output wire                          rule_learns_o,
    output wire                          rule_leads_o,
    output wire                          rule_wins_o,
    output reg  [        SCORE_BITS-1:0] rule_best_score_o,
    input  wire                          rule_raise_i,
    input  wire                          rule_lower_i,
    input  wire [            FAN_IN-1:0] rule_entry_i,
    output wire [         SLOT_BITS-1:0] rule_slot_o,
    input  wire [             LANES-1:0] rule_lanes_i,

    // The banks.
    output reg  [         SLOT_BITS-1:0] bank_slot_o,
    output reg  [      LANES*FAN_IN-1:0] bank_entries_o,
    input  wire [LANES*COUNTER_BITS-1:0] bank_counters_i,
    output wire [             LANES-1:0] bank_raise_o,
    output wire [             LANES-1:0] bank_lower_o,
    output wire [             LANES-1:0] bank_store_o,
    output reg  [      COUNTER_BITS-1:0] bank_value_o
);
  // The first four also name the job that travels down the stages.
  localparam [2:0] SCORE = 3'd0, RAISE = 3'd1, LOWER = 3'd2, ACCESS = 3'd3;
  localparam [2:0] IDLE = 3'd4, DECIDE = 3'd5, FINISH_ROW = 3'd6, FINISH_ACCESS = 3'd7;

  localparam LAST_CLASS = CLASSES - 1;
  localparam [LANES-1:0] ALL_LANES = {LANES{1'b1}};
  localparam [LANES-1:0] LANE_0 = 1;

  wire                  learn = s_axis_tuser[16] && {1'b0, s_axis_tuser[15:0]} < LABELS[16:0];
  wire [CLASS_BITS-1:0] label = CLASSES == 1 ? {CLASS_BITS{1'b0}} : s_axis_tuser[CLASS_BITS-1:0];
  wire [TABLE_BITS-1:0] state_table = state_address_i[FAN_IN+:TABLE_BITS];
  wire                  state_exists = state_address_i < (TABLES << FAN_IN);

  // ---- The walk ----

  reg [           2:0] state_q;
  reg [CLASS_BITS-1:0] class_q;
  reg                  starting_q;  // at the class's first slot
  reg [ SLOT_BITS-1:0] next_slot_q;
  reg [           4:1] busy_q;  // for each stage
  reg                  raised_q;  // for this row

  reg [   CLASS_BITS-1:0] rival_q;
  reg [STANDING_BITS-1:0] rival_standing_q;
  reg [STANDING_BITS-1:0] label_standing_q;

  assign wiring_class_o = class_q;
  wire [SLOT_BITS-1:0] slot = starting_q ? wiring_first_table_i[LANE_BITS+:SLOT_BITS] : next_slot_q;
  wire ending = slot == wiring_last_table_i[LANE_BITS+:SLOT_BITS];
  // The slots at a class's two ends may be shared with its neighbours.
  wire [LANES-1:0] lanes = (starting_q ? ALL_LANES << wiring_first_table_i[LANE_BITS-1:0] : ALL_LANES)
                         & (ending ? ALL_LANES >> ~wiring_last_table_i[LANE_BITS-1:0] : ALL_LANES);

  assign rule_slot_o   = slot;
  assign rule_learns_o = learn;

  wire walking = state_q == SCORE || state_q == RAISE || state_q == LOWER;
  wire drained = busy_q == 4'd0;
  assign rule_wins_o = label_standing_q > rival_standing_q;
  assign rule_leads_o = {{(32 - STANDING_BITS) {1'b0}}, label_standing_q} >=
                        {{(32 - STANDING_BITS) {1'b0}}, rival_standing_q} + MARGIN;

  assign s_axis_tready = state_q == FINISH_ROW && drained;
  assign state_ready_o = state_q == FINISH_ACCESS && drained;

  always @(posedge aclk) begin
    busy_q      <= {busy_q[3:1], walking || state_q == ACCESS};
    starting_q  <= !walking || ending;
    next_slot_q <= slot + 1'b1;
    if (m_axis_tready) m_axis_tvalid <= 1'b0;

    case (state_q)
      IDLE: begin
        class_q  <= {CLASS_BITS{1'b0}};
        raised_q <= 1'b0;
        if (state_valid_i) state_q <= ACCESS;
        else if (s_axis_tvalid && (!m_axis_tvalid || m_axis_tready)) state_q <= SCORE;
      end
      SCORE:
      if (ending) begin
        class_q <= class_q + 1'b1;
        if (class_q == LAST_CLASS[CLASS_BITS-1:0]) state_q <= learn ? DECIDE : FINISH_ROW;
      end
      DECIDE: begin
        class_q <= label;
        if (drained) state_q <= rule_raise_i && !raised_q ? RAISE : rule_lower_i ? LOWER : FINISH_ROW;
      end
      RAISE:
      if (ending) begin
        class_q  <= rival_q;
        raised_q <= 1'b1;
        // One class may lower what it has just raised, so it lets the stages drain first.
        state_q  <= CLASSES > 1 ? LOWER : DECIDE;
      end
      LOWER: if (ending) state_q <= FINISH_ROW;
      FINISH_ROW:
      if (drained) begin
        m_axis_tvalid <= 1'b1;
        state_q       <= IDLE;
      end
      ACCESS: state_q <= FINISH_ACCESS;
      FINISH_ACCESS: if (drained) state_q <= IDLE;
    endcase

    if (!aresetn) begin
      state_q       <= IDLE;
      busy_q        <= 4'd0;
      m_axis_tvalid <= 1'b0;
    end
  end

  // ---- Stages 1 and 2: from a slot to its counters ----

  reg [2:0] job1_q, job2_q, job3_q;
  reg [LANES-1:0] lanes1_q, lanes2_q, lanes3_q;
  reg [3:1] starting_stage_q;
  reg [4:1] ending_stage_q;
  reg [SLOT_BITS-1:0] slot1_q;
  assign wiring_slot_o = slot1_q;

  // A value fits a counter if the bits that would be cut off only repeat its sign.
  wire negative = state_wdata_i[7];
  wire fits = state_wdata_i[7:COUNTER_BITS-1] == {(9 - COUNTER_BITS) {negative}};

  always @(posedge aclk) begin
    {job3_q, job2_q, job1_q} <= {job2_q, job1_q, state_q};
    {lanes3_q, lanes2_q}     <= {lanes2_q, lanes1_q};
    starting_stage_q         <= {starting_stage_q[2:1], starting_q};
    ending_stage_q           <= {ending_stage_q[3] && job3_q == SCORE, ending_stage_q[2:1], ending};
    if (state_q == ACCESS) begin
      slot1_q  <= state_table[LANE_BITS+:SLOT_BITS];
      lanes1_q <= state_exists ? LANE_0 << state_table[LANE_BITS-1:0] : {LANES{1'b0}};
    end else begin
      slot1_q  <= slot;
      lanes1_q <= state_q == SCORE ? lanes : lanes & rule_lanes_i;
    end
    if (busy_q[1]) begin
      bank_slot_o    <= slot1_q;
      bank_entries_o <= job1_q == ACCESS ? {LANES{state_address_i[FAN_IN-1:0]}}
                      : job1_q == RAISE && FORGETS != 0 ? {LANES{rule_entry_i}} : wiring_entries_i;
    end

    bank_value_o <= fits ? state_wdata_i[COUNTER_BITS-1:0]
                         : {negative, {(COUNTER_BITS - 1) {!negative}}};
  end

  // ---- Stage 3: count the votes, or change the counters ----

  // A reset stops writes at once. So does one at power-up, when these registers hold anything.
  wire [LANES-1:0] active = lanes3_q & {LANES{busy_q[3] && aresetn}};
  assign bank_raise_o = active & {LANES{job3_q == RAISE}};
  assign bank_lower_o = active & {LANES{job3_q == LOWER}};
  assign bank_store_o = active & {LANES{job3_q == ACCESS && state_write_i}};

  localparam [WEIGHT_BITS-1:0] SIGN = 1 << (WEIGHT_BITS - 1);
  reg [SCORE_BITS-1:0] votes, vote, score_q;
  reg [COUNTER_BITS-1:0] counter, chosen;
  integer lane;
  always @* begin
    votes  = {SCORE_BITS{1'b0}};
    vote   = {SCORE_BITS{1'b0}};
    chosen = {COUNTER_BITS{1'b0}};
    for (lane = 0; lane < LANES; lane = lane + 1) begin
      counter = bank_counters_i[lane*COUNTER_BITS+:COUNTER_BITS];
      vote[WEIGHT_BITS-1:0] = (counter[COUNTER_BITS-1-:WEIGHT_BITS] ^ SIGN) & {WEIGHT_BITS{lanes3_q[lane]}};
      votes   = votes + vote;
      chosen  = chosen | (counter & {COUNTER_BITS{lanes3_q[lane]}});
    end
  end

  always @(posedge aclk) begin
    score_q <= (starting_stage_q[3] ? {SCORE_BITS{1'b0}} : score_q) + votes;
    if (job3_q == ACCESS) begin
      state_rdata_o <= {{(9 - COUNTER_BITS) {chosen[COUNTER_BITS-1]}}, chosen[COUNTER_BITS-2:0]};
    end
  end

  // ---- Stage 4: find the winner and the rival. The lowest class keeps a tie. ----

  reg [CLASS_BITS-1:0] scored_q;
  reg                  has_rival_q;

  assign wiring_scored_o = scored_q;
  reg [STANDING_BITS-1:0] standing;
  always @* begin
    standing                 = {STANDING_BITS{1'b0}};
    standing[SCORE_BITS-1:0] = score_q;
    standing                 = standing + wiring_head_start_i;
  end

  always @(posedge aclk) begin
    if (state_q == IDLE) begin
      scored_q    <= {CLASS_BITS{1'b0}};
      has_rival_q <= 1'b0;
    end else if (busy_q[4] && ending_stage_q[4]) begin
      scored_q <= scored_q + 1'b1;
      scores_o <= scores_o >> SCORE_BITS;
      scores_o[LAST_CLASS*SCORE_BITS+:SCORE_BITS] <= score_q;
      if (scored_q == {CLASS_BITS{1'b0}} || score_q > rule_best_score_o) begin
        class_o           <= scored_q;
        rule_best_score_o <= score_q;
      end
      if (scored_q == label) begin
        label_standing_q <= standing;
      end else if (!has_rival_q || standing > rival_standing_q) begin
        has_rival_q      <= 1'b1;
        rival_q          <= scored_q;
        rival_standing_q <= standing;
      end
    end
  end
endmodule

`default_nettype wire
