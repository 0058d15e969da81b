// The engine: samples in, answers out, and a model that is only the contents of two memories.
//
//   s_model ──▶ loader ──┬──▶ code RAM ──▶ ┌───────────┐
//                        └──▶ data RAM ◀─▶ │ processor │ ──▶ m_axis
//   s_axis ───▶ queue ───────────────────▶ └───────────┘
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_engine #(
    // The limits of a model, as logarithms to base 2. The loader refuses an image that passes them.
    parameter CODE_BITS  = 11,  // instructions
    parameter DATA_BITS  = 15,  // words of 32 bits, for weights and state; at most 16
    parameter QUEUE_BITS = 10   // values that can wait while it works
) (
    input  wire        aclk,
    input  wire        aresetn,         // it also forgets the model

    // A model's image. It replaces the last one.
    input  wire [ 7:0] s_model_tdata,
    input  wire        s_model_tlast,
    input  wire        s_model_tvalid,
    output wire        s_model_tready,

    // Each channel of each sample in turn. tlast ends a recording, and starts the stream afresh.
    input  wire [15:0] s_axis_tdata,
    input  wire        s_axis_tlast,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,

    // A packet for each answer: the answer, and then the scores.
    output wire [15:0] m_axis_tdata,
    output wire        m_axis_tuser,    // this is an answer, and not a detector's "nothing"
    output wire        m_axis_tlast,
    output wire        m_axis_tvalid,
    input  wire        m_axis_tready,

    output wire        loaded_o,
    output wire        refused_o,       // the last image was damaged, cut or too large
    output reg         overrun_o,       // a value was lost; all is dropped up to the next tlast
    output wire        idle_o,          // no register changes until something arrives
    output wire [31:0] sensor_o         // the image's settings for a microphone
);
  // ---- The model ----

  wire [DATA_BITS-1:0] load_address;
  wire [31:0] load_word;
  wire load_code, load_data;

  // The old model first answers for the samples that it has taken.
  polycirc_loader #(.CODE_BITS(CODE_BITS), .DATA_BITS(DATA_BITS)) loader (
      .aclk(aclk), .aresetn(aresetn),
      .byte_i(s_model_tdata), .last_i(s_model_tlast),
      .valid_i(s_model_tvalid && idle_o), .ready_o(s_model_tready),
      .address_o(load_address), .word_o(load_word), .code_o(load_code), .data_o(load_data),
      .sensor_o(sensor_o), .loaded_o(loaded_o), .refused_o(refused_o)
  );

  // ---- The samples ----

  // A source that can wait holds its value until it is taken, as AXI-Stream demands. One that cannot
  // wait withdraws or changes it, and so tells us of the loss without a wire of its own.
  reg waiting_q;
  reg [15:0] waiting_value_q;
  wire lost = waiting_q && (!s_axis_tvalid || s_axis_tdata != waiting_value_q);

  // What came before a loss is sound. It is answered, and then the processor stops.
  reg stopped_q;
  wire running = loaded_o && !stopped_q;

  wire full, empty, pop, starved;
  wire [16:0] queued;
  assign s_axis_tready = loaded_o && !s_model_tvalid && (overrun_o ? stopped_q : !full);
  wire taken = s_axis_tvalid && s_axis_tready;
  assign idle_o = !running || starved;

  always @(posedge aclk) begin
    waiting_q <= s_axis_tvalid && !s_axis_tready;
    if (s_axis_tvalid) waiting_value_q <= s_axis_tdata;
    if (lost) overrun_o <= 1'b1;
    if (overrun_o && starved) stopped_q <= 1'b1;
    if (!loaded_o || (stopped_q && taken && s_axis_tlast)) {overrun_o, stopped_q, waiting_q} <= 3'b000;
  end

  polycirc_queue #(.ADDRESS_BITS(QUEUE_BITS), .WIDTH(17)) queue (
      .aclk(aclk), .clear_i(!running),
      .push_i(taken && !lost), .data_i({s_axis_tlast, s_axis_tdata}), .full_o(full),
      .pop_i(pop), .data_o(queued), .empty_o(empty)
  );

  // ---- The work ----

  wire [CODE_BITS-1:0] fetch_address;
  wire [DATA_BITS-1:0] address;
  wire [31:0] fetched, stored, read;
  wire [3:0] write_lanes;
  wire fetch, reading;

  polycirc_ram #(.ADDRESS_BITS(CODE_BITS), .WIDTH(32)) code_ram (
      .aclk(aclk),
      .write_i(load_code), .write_address_i(load_address[CODE_BITS-1:0]), .data_i(load_word),
      .read_i(fetch), .read_address_i(fetch_address), .data_o(fetched)
  );

  polycirc_data_ram #(.ADDRESS_BITS(DATA_BITS)) data_ram (
      .aclk(aclk), .address_i(running ? address : load_address),
      .write_lanes_i(running ? write_lanes : {4{load_data}}), .data_i(running ? stored : load_word),
      .read_i(reading), .data_o(read)
  );

  polycirc_processor #(.CODE_BITS(CODE_BITS), .DATA_BITS(DATA_BITS)) processor (
      .aclk(aclk), .run_i(running),
      .fetch_o(fetch), .fetch_address_o(fetch_address), .fetched_i(fetched),
      .address_o(address), .write_lanes_o(write_lanes), .stored_o(stored), .read_o(reading), .read_i(read),
      .empty_i(empty), .pop_o(pop), .queued_i(queued), .starved_o(starved),
      .given_o({m_axis_tuser, m_axis_tlast, m_axis_tdata}), .give_o(m_axis_tvalid), .given_i(m_axis_tready)
  );
endmodule

`default_nettype wire
