// Checks each code of a row against its range, and learns the ranges.
//
// A RAM holds the least and the most that normal rows have had of each code. The range goes as far
// beyond them as they lie apart, or by the code's tolerance, but stops short of the ends of its type.
// A lesson takes an extreme at most just outside the range, so a glitch does little harm.
//
// It stands before the learner, and takes four clocks for each code. A reset keeps the RAM.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_ranges #(
    parameter        WATCHES       = 1,
    parameter        WATCH_BITS    = 1,
    parameter        LABELS        = 1,
    // Each watch has eight bytes of the learner's state: {most, least}.
    parameter [31:0] FIRST_ADDRESS = 0,
    parameter [64*WATCHES-1:0] FIRST_EXTREMES = 0
) (
    input  wire                  aclk,
    input  wire                  aresetn,

    // The row's source holds it until ready_i. The learner may start on it at checked_o.
    input  wire [          16:0] lesson_i,  // {learn, label}
    input  wire                  valid_i,
    output wire                  checked_o,
    output reg                   outside_o,
    input  wire                  ready_i,

    // The model's watches, which are combinational. A code above the top is a missing value.
    output reg  [WATCH_BITS-1:0] watch_o,
    input  wire [          31:0] code_i,
    input  wire [           1:0] sort_i,
    input  wire [          31:0] top_i,
    input  wire [          31:0] tolerance_i,

    // The learner's state port. A request goes on to the learner only between rows.
    input  wire                  state_valid_i,
    output wire                  state_valid_o,
    input  wire                  state_ready_i,
    input  wire                  state_write_i,
    input  wire [          31:0] state_address_i,
    input  wire [           7:0] state_wdata_i,
    output wire [           7:0] state_rdata_o
);
  localparam [1:0] STRENGTH = 2'd1, CATEGORY = 2'd2;
  localparam [2:0] IDLE = 3'd0, READ = 3'd1, MARGIN = 3'd2, RANGE = 3'd3, JUDGE = 3'd4, DONE = 3'd5;
  localparam LAST_WATCH = WATCHES - 1;

  reg [2:0] step_q;
  assign checked_o     = step_q == DONE;
  assign state_valid_o = state_valid_i && step_q == IDLE;

  // ---- The RAM ----

  (* no_rw_check *) reg [63:0] extremes[0:(1<<WATCH_BITS)-1];
  integer w;
  initial for (w = 0; w < WATCHES; w = w + 1) extremes[w] = FIRST_EXTREMES[64*w+:64];

  wire [31:0] place = state_address_i - FIRST_ADDRESS;
  wire addressed = place < 8 * WATCHES;
  wire [WATCH_BITS-1:0] address = step_q == IDLE ? place[3+:WATCH_BITS] : watch_o;

  reg [63:0] read_q;
  wire [31:0] least = read_q[31:0], most = read_q[63:32];
  assign state_rdata_o = addressed ? read_q[8*place[2:0]+:8] : 8'd0;

  // ---- From the extremes to the range ----

  wire [32:0] apart = {1'b0, most} - {1'b0, least};
  reg [31:0] code_q, margin_q, low_q, high_q;
  reg empty_q, missing_q;

  wire [32:0] lowered = sort_i == STRENGTH ? {3'd0, least[31:2]} : {1'b0, least} - {1'b0, margin_q};
  wire [32:0] raised = {1'b0, most} + {1'b0, margin_q};

  always @(posedge aclk) begin
    code_q    <= code_i;
    missing_q <= code_q > top_i;
    empty_q   <= apart[32];
    margin_q  <= sort_i == CATEGORY ? 32'd0 : apart[31:0] > tolerance_i ? apart[31:0] : tolerance_i;
    low_q     <= lowered[32] || lowered[31:1] == 31'd0 ? {31'd0, least != 32'd0} : lowered[31:0];
    high_q    <= raised < {1'b0, top_i} ? raised[31:0] : most >= top_i ? most : top_i - 1'b1;
  end

  // ---- The verdict, and the lesson ----

  wire below = !empty_q && code_q < low_q;
  wire above = !empty_q && code_q > high_q;
  wire [31:0] reached = below ? low_q - 1'b1 : above ? high_q + 1'b1 : code_q;

  wire learns = step_q == JUDGE && !missing_q && lesson_i[16] && {1'b0, lesson_i[15:0]} < LABELS[16:0];
  wire stores = step_q == IDLE && state_ready_i && state_write_i && addressed;

  reg [63:0] written;
  integer i;
  always @* begin
    written = read_q;
    if (learns && (empty_q || code_q < least)) written[31:0] = reached;
    if (learns && (empty_q || code_q > most)) written[63:32] = reached;
    for (i = 0; i < 8; i = i + 1) begin
      if (stores && place[2:0] == i[2:0]) written[8*i+:8] = state_wdata_i;
    end
  end

  always @(posedge aclk) begin
    read_q <= extremes[address];
    if (aresetn && (learns || stores)) extremes[address] <= written;
  end

  always @(posedge aclk) begin
    case (step_q)
      IDLE: begin
        watch_o   <= {WATCH_BITS{1'b0}};
        outside_o <= 1'b0;
        if (valid_i && !state_valid_i) step_q <= READ;
      end
      READ: step_q <= MARGIN;
      MARGIN: step_q <= RANGE;
      RANGE: step_q <= JUDGE;
      JUDGE: begin
        if (!missing_q && (below || above)) outside_o <= 1'b1;
        watch_o <= watch_o + 1'b1;
        step_q  <= watch_o == LAST_WATCH[WATCH_BITS-1:0] ? DONE : READ;
      end
      default: if (ready_i) step_q <= IDLE;
    endcase
    if (!aresetn) step_q <= IDLE;
  end
endmodule

`default_nettype wire
