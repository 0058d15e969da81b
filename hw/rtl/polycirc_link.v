// The device's end of the serial protocol, in front of a byte-stream core.
//
// A request is stored whole, and acted on only if its CRC is right, so noise never reaches the core.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_link #(
    parameter [31:0] STRUCTURE_ID = 0,
    parameter        ROW_BYTES    = 1,
    parameter        CLASSES      = 2,
    parameter        RESULTS      = CLASSES,  // twice as many with probabilities
    parameter        LABELS       = CLASSES,
    // Zeros for a core that does not learn.
    parameter        COUNTERS     = 0,
    parameter        COUNTER_BITS = 0,
    parameter        MARGIN       = 0,
    parameter [31:0] MEANING_ID   = 0,
    // For a core that learns with head starts: 1, and their checksum.
    parameter [ 0:0] BALANCES     = 0,
    parameter [31:0] BALANCE_ID   = 0
) (
    input  wire                      aclk,
    input  wire                      aresetn,

    // To the framer.
    output wire                      listen_o,
    input  wire [               7:0] request_byte_i,
    input  wire                      request_valid_i,
    input  wire                      frame_end_i,
    input  wire                      frame_good_i,
    output wire                      reply_o,
    output reg  [               7:0] reply_byte_o,
    output wire                      reply_valid_o,
    input  wire                      reply_ready_i,
    input  wire                      framer_idle_i,

    // To the core, whose results are always taken and must stay until its next row.
    output reg  [               7:0] byte_o,
    output wire [              16:0] lesson_o,
    output wire                      byte_valid_o,
    input  wire                      byte_ready_i,
    input  wire [(RESULTS+1)*16-1:0] result_i,
    input  wire                      result_valid_i,

    output wire                      state_valid_o,
    input  wire                      state_ready_i,
    output wire                      state_write_o,
    output wire [              31:0] state_address_o,
    output wire [               7:0] state_wdata_o,
    input  wire [               7:0] state_rdata_i
);
  localparam [7:0] VERSION = 8'd1;
  localparam [7:0] HELLO = 8'h01, CLASSIFY = 8'h02, LEARN = 8'h03;
  localparam [7:0] READ_COUNTERS = 8'h04, WRITE_COUNTERS = 8'h05, LESSON_STATUS = 8'h10;
  localparam [2:0] OK = 3'd0, UNKNOWN_COMMAND = 3'd1, WRONG_LENGTH = 3'd2;
  localparam [2:0] OUT_OF_RANGE = 3'd4, WRONG_LESSON = 3'd5;
  localparam LEARNS = COUNTERS != 0;

  // Sizes in bytes. A frame is a header, an argument for some commands, data and a CRC.
  localparam HEADER = 2, ARGUMENT = 4, CRC = 4, CHUNK = 64;
  localparam LONGEST = HEADER + ARGUMENT + (ROW_BYTES > CHUNK ? ROW_BYTES : CHUNK) + CRC;
  localparam REPLY_HEADER = 3, LONGEST_GREETING = 23, ANSWER = 4 + 2 * (RESULTS + 1);
  localparam STATUS = 5;
  localparam GREETING = LONGEST_GREETING - (BALANCES ? 0 : 4);
  localparam INDEX_BITS = $clog2(LONGEST + REPLY_HEADER + ANSWER);
  localparam BUFFER_BITS = $clog2(LONGEST);
  localparam COUNTER_INDEX_BITS = $clog2(COUNTERS + 2 * CHUNK + 1);

  function automatic is(input [INDEX_BITS-1:0] size, input integer expected);
    is = {{(32 - INDEX_BITS) {1'b0}}, size} == expected;
  endfunction

  localparam [3:0] RECEIVE = 4'd0, MEASURE = 4'd1, JUDGE = 4'd2, START = 4'd3, FETCH = 4'd4;
  localparam [3:0] DELIVER = 4'd5, AWAIT = 4'd6, COMPOSE = 4'd7, SEND = 4'd8, FINISH = 4'd9;

  reg [3:0] state_q;
  reg [INDEX_BITS-1:0] index_q;  // into the request, and later into the reply
  reg [INDEX_BITS-1:0] end_q;  // where the request's data ends
  reg too_long_q;
  reg [7:0] command_q, tag_q;
  reg [31:0] argument_q;  // {label, lesson number}, or the index of a counter
  reg [7:0] count_q;  // of counters
  reg [2:0] outcome_q;
  reg [15:0] lessons_q;
  reg taught_q;  // since the reset

  (* no_rw_check *) reg [7:0] buffer[0:LONGEST-1];
  wire storing = request_valid_i && !is(index_q, LONGEST);
  always @(posedge aclk) begin
    if (storing) buffer[index_q[BUFFER_BITS-1:0]] <= request_byte_i;
    if (state_q == FETCH) byte_o <= buffer[index_q[BUFFER_BITS-1:0]];
  end

  wire learning = LEARNS && command_q == LEARN;
  wire reading = LEARNS && command_q == READ_COUNTERS;
  wire writing = LEARNS && command_q == WRITE_COUNTERS;
  wire reporting = LEARNS && command_q == LESSON_STATUS;

  // ---- Is the request sound? ----

  localparam WRITE_OVERHEAD = HEADER + ARGUMENT;
  wire [INDEX_BITS-1:0] written = end_q - WRITE_OVERHEAD[INDEX_BITS-1:0];
  wire [COUNTER_INDEX_BITS-1:0] first_counter = argument_q[COUNTER_INDEX_BITS-1:0];
  wire [31:0] counters_end = {{(32 - COUNTER_INDEX_BITS) {1'b0}}, first_counter} + {24'd0, count_q};
  wire in_range = (argument_q >> COUNTER_INDEX_BITS) == 32'd0 && counters_end <= COUNTERS &&
                  count_q != 8'd0 && count_q <= CHUNK[7:0];

  reg [2:0] verdict;
  always @* begin
    verdict = WRONG_LENGTH;
    if (command_q == HELLO || reporting) begin
      if (is(end_q, HEADER)) verdict = OK;
    end else if (command_q == CLASSIFY) begin
      if (is(end_q, HEADER + ROW_BYTES)) verdict = OK;
    end else if (learning) begin
      if (!is(end_q, HEADER + ARGUMENT + ROW_BYTES)) verdict = WRONG_LENGTH;
      else if ({1'b0, argument_q[31:16]} >= LABELS[16:0]) verdict = OUT_OF_RANGE;
      else verdict = argument_q[15:0] == lessons_q ? OK : WRONG_LESSON;
    end else if (reading) begin
      if (is(end_q, HEADER + ARGUMENT + 1)) verdict = in_range ? OK : OUT_OF_RANGE;
    end else if (writing) begin
      if (!is(written, 0) && written <= CHUNK[INDEX_BITS-1:0]) verdict = in_range ? OK : OUT_OF_RANGE;
    end else begin
      verdict = UNKNOWN_COMMAND;
    end
  end

  // ---- The core ----

  wire in_header = index_q < REPLY_HEADER[INDEX_BITS-1:0];
  assign byte_valid_o    = state_q == DELIVER && !writing;
  assign lesson_o        = {learning, argument_q[31:16]};
  assign state_valid_o   = state_q == DELIVER ? writing : state_q == COMPOSE && reading && !in_header;
  assign state_write_o   = writing;
  assign state_address_o = {{(32 - COUNTER_INDEX_BITS) {1'b0}}, first_counter};
  assign state_wdata_o   = byte_o;

  wire answered;
  wire [31:0] clocks;
  polycirc_stopwatch stopwatch (
      .aclk    (aclk),
      .aresetn (aresetn),
      .byte_i  (byte_valid_o && byte_ready_i),
      .result_i(result_valid_i),
      .done_o  (answered),
      .clocks_o(clocks)
  );

  // ---- The reply, first byte lowest ----

  wire [8*REPLY_HEADER-1:0] header = {5'd0, outcome_q, tag_q, 1'b1, command_q[6:0]};
  wire [8*(REPLY_HEADER+ANSWER)-1:0] answer = {result_i, clocks, header};
  wire [8*(REPLY_HEADER+LONGEST_GREETING)-1:0] greeting = {
    BALANCE_ID, MARGIN[31:0], COUNTER_BITS[7:0], lessons_q, STRUCTURE_ID, ROW_BYTES[31:0],
    CLASSES[15:0], 2'd0, RESULTS > CLASSES, 1'b0, BALANCES, 2'd0, LEARNS, VERSION, header
  };
  wire [8*(REPLY_HEADER+STATUS)-1:0] status = {7'd0, taught_q, MEANING_ID, header};

  reg last_byte;
  always @* begin
    if (outcome_q != OK || writing) last_byte = is(index_q, REPLY_HEADER - 1);
    else if (reading) last_byte = count_q == 8'd0;
    else if (command_q == HELLO) last_byte = is(index_q, REPLY_HEADER + GREETING - 1);
    else if (reporting) last_byte = is(index_q, REPLY_HEADER + STATUS - 1);
    else last_byte = is(index_q, REPLY_HEADER + ANSWER - 1);
  end

  assign listen_o      = state_q == RECEIVE;
  assign reply_o       = state_q == COMPOSE || state_q == SEND;
  assign reply_valid_o = state_q == SEND;

  always @(posedge aclk) begin
    if (state_valid_o && state_ready_i) begin
      argument_q[COUNTER_INDEX_BITS-1:0] <= first_counter + 1'b1;
      count_q <= count_q - 1'b1;
    end

    case (state_q)
      RECEIVE:
      if (frame_end_i) begin
        index_q    <= {INDEX_BITS{1'b0}};
        too_long_q <= 1'b0;
        end_q      <= index_q - CRC[INDEX_BITS-1:0];
        // A reply that is echoed back must not be answered.
        if (frame_good_i && !too_long_q && !command_q[7] &&
            index_q >= HEADER[INDEX_BITS-1:0] + CRC[INDEX_BITS-1:0]) begin
          state_q <= MEASURE;
        end
      end else if (storing) begin
        index_q <= index_q + 1'b1;
        if (is(index_q, 0)) command_q <= request_byte_i;
        if (is(index_q, 1)) tag_q <= request_byte_i;
        if (index_q < WRITE_OVERHEAD[INDEX_BITS-1:0]) argument_q <= {request_byte_i, argument_q[31:8]};
        if (is(index_q, HEADER + ARGUMENT)) count_q <= request_byte_i;
      end else if (request_valid_i) begin
        too_long_q <= 1'b1;
      end
      MEASURE: begin
        if (writing) count_q <= {1'b0, written[6:0]};
        state_q <= JUDGE;
      end
      JUDGE: begin
        outcome_q <= verdict;
        state_q   <= START;
      end
      START:
      if (outcome_q != OK || command_q == HELLO || reading || reporting) begin
        state_q <= COMPOSE;
      end else begin
        if (learning) lessons_q <= lessons_q + 1'b1;
        if (learning || writing) taught_q <= 1'b1;
        index_q <= learning || writing ? WRITE_OVERHEAD[INDEX_BITS-1:0] : HEADER[INDEX_BITS-1:0];
        state_q <= FETCH;
      end
      FETCH: begin
        index_q <= index_q + 1'b1;
        state_q <= DELIVER;
      end
      DELIVER: if (writing ? state_ready_i : byte_ready_i) state_q <= index_q == end_q ? AWAIT : FETCH;
      AWAIT: begin
        index_q <= {INDEX_BITS{1'b0}};
        if (writing || answered) state_q <= COMPOSE;
      end
      COMPOSE: begin
        if (state_valid_o) reply_byte_o <= state_rdata_i;
        else if (command_q == HELLO) reply_byte_o <= greeting[8*index_q+:8];
        else if (reporting) reply_byte_o <= status[8*index_q[2:0]+:8];
        else reply_byte_o <= answer[8*index_q+:8];
        if (!state_valid_o || state_ready_i) state_q <= SEND;
      end
      SEND:
      if (reply_ready_i) begin
        index_q <= last_byte ? {INDEX_BITS{1'b0}} : index_q + 1'b1;
        state_q <= last_byte ? FINISH : COMPOSE;
      end
      default: if (framer_idle_i) state_q <= RECEIVE;
    endcase

    if (!aresetn) begin
      state_q    <= RECEIVE;
      index_q    <= {INDEX_BITS{1'b0}};
      too_long_q <= 1'b0;
      lessons_q  <= 16'd0;
      taught_q   <= 1'b0;
    end
  end
endmodule

`default_nettype wire
