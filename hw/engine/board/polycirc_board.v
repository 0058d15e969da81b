// The engine with all that a board needs around it. At power-up it loads the image in the flash, and
// then listens to the microphone. The serial port hears every answer, and may take over either job.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_board #(
    parameter        CLOCK_HZ      = 12_000_000,
    parameter        BAUD          = 1_000_000,
    parameter [23:0] IMAGE_ADDRESS = 24'h100000,
    parameter        SENSOR        = 0,  // 0 for none, 1 for I2S and 2 for PDM
    parameter        CODE_BITS     = 11,
    parameter        DATA_BITS     = 15,
    parameter        QUEUE_BITS    = 10
) (
    input  wire       clock_i,
    input  wire       locked_i,    // the clock is steady

    input  wire       uart_rx_i,
    output wire       uart_tx_o,

    output wire       flash_select_n_o,
    output wire       flash_clock_o,
    output wire       flash_data_o,
    input  wire       flash_data_i,

    output wire       mic_clock_o,
    output wire       mic_select_o,
    input  wire       mic_data_i,
    input  wire       button_i,    // a model of whole recordings listens while this is high

    output reg  [7:0] answer_o,
    output reg        strobe_o,    // high for 16 clocks, from the clock after answer_o has changed
    output wire       led_o,       // lit for about half a second by each strobe
    output wire       refused_o,
    output wire       overrun_o
);
  // Long enough for an iCE40's block RAM, which misreads in the first 3 us after configuration.
  reg [8:0] startup_q = 9'd0;
  wire aclk = clock_i, aresetn = startup_q[8];
  always @(posedge aclk) startup_q <= locked_i ? startup_q + {8'd0, !aresetn} : 9'd0;

  // ---- The serial port ----

  localparam [4:0] STATUS = 5'd0, RESET = 5'd1, IMAGE = 5'd2, LAST_IMAGE = 5'd3,
                   VALUE = 5'd4, LAST_VALUE = 5'd5, ANSWER = 5'd6;

  wire [4:0] tag;
  wire [15:0] value, number;
  wire received, number_last, number_valid, is_answer, sent;
  wire loaded, idle, booting, image_ready;

  reg reset_q;         // for one clock
  reg from_serial_q;   // the samples come from there
  reg image_valid_q;
  reg asked_q;         // for the status, which waits until the engine has done all that it can
  reg telling_q;

  polycirc_words #(.CLOCKS_PER_BIT((CLOCK_HZ + BAUD / 2) / BAUD)) words (
      .aclk(aclk), .aresetn(aresetn), .rx_i(uart_rx_i), .tx_o(uart_tx_o),
      .received_o({tag, value}), .received_valid_o(received),
      .send_i(telling_q ? {STATUS, 13'd0, overrun_o, refused_o, loaded}
                        : {number_last ? LAST_VALUE : is_answer ? ANSWER : VALUE, number}),
      .send_valid_i(telling_q || number_valid), .send_ready_o(sent)
  );

  always @(posedge aclk) begin
    reset_q <= received && tag == RESET;
    if (reset_q) from_serial_q <= value[0];
    if (image_ready) image_valid_q <= 1'b0;
    if (received && (tag == IMAGE || tag == LAST_IMAGE)) image_valid_q <= 1'b1;
    if (received && tag == STATUS) asked_q <= 1'b1;
    if (asked_q && idle && !booting && !telling_q) {asked_q, telling_q} <= 2'b01;
    if (telling_q && sent) telling_q <= 1'b0;
    if (!aresetn) {from_serial_q, image_valid_q, asked_q, telling_q} <= 4'd0;
  end

  // ---- The flash ----

  wire [7:0] flash_byte;
  wire flash_valid;
  polycirc_flash_reader #(.CLOCK_HZ(CLOCK_HZ), .ADDRESS(IMAGE_ADDRESS)) flash (
      .aclk(aclk), .aresetn(aresetn), .stop_i(loaded || refused_o || reset_q), .busy_o(booting),
      .flash_select_n_o(flash_select_n_o), .flash_clock_o(flash_clock_o),
      .flash_data_o(flash_data_o), .flash_data_i(flash_data_i),
      .byte_o(flash_byte), .valid_o(flash_valid), .ready_i(image_ready)
  );

  // ---- The microphone ----

  /* verilator lint_off UNUSED */  // some bits are spare, and with no sensor all are
  wire [31:0] sensor;
  wire unread = mic_data_i;
  /* verilator lint_on UNUSED */
  wire takes_recordings = sensor[24];
  wire [15:0] code;
  wire code_valid;

  generate
    if (SENSOR != 0) begin : sensing
      polycirc_microphone #(.CLOCK_HZ(CLOCK_HZ), .PDM(SENSOR == 2)) microphone (
          .aclk(aclk), .enable_i(loaded && sensor[25] && !from_serial_q),
          .rate_i(sensor[15:0]), .shift_i(sensor[19:16]), .octaves_i(sensor[21:20]),
          .clock_o(mic_clock_o), .select_o(mic_select_o), .data_i(mic_data_i),
          .code_o(code), .valid_o(code_valid)
      );
    end else begin : deaf
      assign {mic_clock_o, mic_select_o, code, code_valid} = 19'd0;
    end
  endgenerate

  // The button is read once in 512 samples, which outlasts its bounce.
  (* ASYNC_REG = "TRUE" *) reg [1:0] button_q;
  reg [8:0] samples_q;
  reg recording_q;
  wire reads_button = &samples_q;
  always @(posedge aclk) begin
    button_q <= {button_q[0], button_i};
    if (code_valid) samples_q <= samples_q + 1'b1;
    if (code_valid && reads_button) recording_q <= button_q[1];
    if (!loaded) {samples_q, recording_q} <= 10'd0;
  end
  wire heard = code_valid && (recording_q || !takes_recordings);
  wire released = takes_recordings && reads_button && !button_q[1];

  // ---- The engine ----

  /* verilator lint_off PINCONNECTEMPTY */  // neither source can wait, and the engine notices a loss
  polycirc_engine #(.CODE_BITS(CODE_BITS), .DATA_BITS(DATA_BITS), .QUEUE_BITS(QUEUE_BITS)) engine (
      .aclk(aclk), .aresetn(aresetn && !reset_q),
      .s_model_tdata(booting ? flash_byte : value[7:0]), .s_model_tlast(!booting && tag == LAST_IMAGE),
      .s_model_tvalid(booting ? flash_valid : image_valid_q), .s_model_tready(image_ready),
      .s_axis_tdata(from_serial_q ? value : code), .s_axis_tlast(from_serial_q ? tag == LAST_VALUE : released),
      .s_axis_tvalid(from_serial_q ? received && (tag == VALUE || tag == LAST_VALUE) : heard), .s_axis_tready(),
      .m_axis_tdata(number), .m_axis_tuser(is_answer), .m_axis_tlast(number_last),
      .m_axis_tvalid(number_valid), .m_axis_tready(sent && !telling_q),
      .loaded_o(loaded), .refused_o(refused_o), .overrun_o(overrun_o), .idle_o(idle), .sensor_o(sensor)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // ---- The answer's pins ----

  localparam LIT_BITS = $clog2(CLOCK_HZ / 3);
  reg [LIT_BITS:0] lit_q;  // counts up, until its top bit clears
  assign led_o = lit_q[LIT_BITS];

  always @(posedge aclk) begin
    strobe_o <= led_o && lit_q[LIT_BITS-1:4] == 0;
    if (led_o) lit_q <= lit_q + 1'b1;
    if (number_valid && is_answer && sent && !telling_q) {answer_o, lit_q} <= {number[7:0], 1'b1, {LIT_BITS{1'b0}}};
    if (!aresetn) {answer_o, lit_q, strobe_o} <= {LIT_BITS + 10{1'b0}};
  end
endmodule

`default_nettype wire
