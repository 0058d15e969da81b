// An AXI4-Lite slave in front of a byte-stream core. The C header beside it lists the registers.
//
// It serves one access at a time, and ignores write strobes, as AXI4-Lite allows. An address that
// is no register, or the wrong direction for one, gets SLVERR. No access can wait for ever.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_registers #(
    parameter [31:0] STRUCTURE_ID = 0,
    parameter        ROW_BYTES    = 1,
    parameter        CLASSES      = 2,
    parameter        RESULTS      = CLASSES,  // twice as many with probabilities
    parameter        FIELD_BITS   = 16,
    // Zero for a core that does not learn.
    parameter        COUNTERS     = 0
) (
    input  wire                              aclk,
    input  wire                              aresetn,

    input  wire [                      15:0] s_axi_awaddr,
    input  wire                              s_axi_awvalid,
    output wire                              s_axi_awready,
    input  wire [                      31:0] s_axi_wdata,
    input  wire [                       3:0] s_axi_wstrb,
    input  wire                              s_axi_wvalid,
    output wire                              s_axi_wready,
    output wire [                       1:0] s_axi_bresp,
    output wire                              s_axi_bvalid,
    input  wire                              s_axi_bready,
    input  wire [                      15:0] s_axi_araddr,
    input  wire                              s_axi_arvalid,
    output wire                              s_axi_arready,
    output wire [                      31:0] s_axi_rdata,
    output wire [                       1:0] s_axi_rresp,
    output wire                              s_axi_rvalid,
    input  wire                              s_axi_rready,
    output wire                              done_o,

    output reg                               core_resetn_o,
    output wire [                       7:0] byte_o,
    output reg  [                      16:0] lesson_o,
    output wire                              byte_valid_o,
    input  wire                              byte_ready_i,
    input  wire [(RESULTS+1)*FIELD_BITS-1:0] result_i,
    input  wire                              result_valid_i,

    output wire                              state_valid_o,
    input  wire                              state_ready_i,
    output wire                              state_write_o,
    output reg  [                      31:0] state_address_o,
    output wire [                       7:0] state_wdata_o,
    input  wire [                       7:0] state_rdata_i
);
  // Byte addresses divided by 4.
  localparam [13:0] ID = 14'h0, SIZE = 14'h1, CLASS_COUNT = 14'h2, COUNTER_COUNT = 14'h3;
  localparam [13:0] CONTROL = 14'h4, STATUS = 14'h5, DATA_WORD = 14'h6, DATA_BYTE = 14'h7;
  localparam [13:0] LESSON = 14'h8, COUNTER_INDEX = 14'h9, COUNTER = 14'hA, CLOCKS = 14'hB;
  localparam [13:0] CLASS = 14'h3F;  // the scores follow it
  localparam LEARNS = COUNTERS != 0;

  localparam [2:0] IDLE = 3'd0, ACCEPT = 3'd1, DECODE = 3'd2, FEED = 3'd3, ACCESS = 3'd4;
  localparam [2:0] RESPOND = 3'd5;

  reg [ 2:0] state_q;
  reg        writing_q;
  reg [13:0] register_q;
  reg [31:0] data_q;
  reg [ 1:0] more_bytes_q;
  reg        error_q;

  assign s_axi_awready = state_q == ACCEPT && writing_q;
  assign s_axi_wready  = s_axi_awready;
  assign s_axi_arready = state_q == ACCEPT && !writing_q;
  assign s_axi_bvalid  = state_q == RESPOND && writing_q;
  assign s_axi_rvalid  = state_q == RESPOND && !writing_q;
  assign s_axi_bresp   = {error_q, 1'b0};
  assign s_axi_rresp   = s_axi_bresp;
  assign s_axi_rdata   = data_q;
  wire unused_bus_bits = &{1'b0, s_axi_wstrb, s_axi_awaddr[1:0], s_axi_araddr[1:0]};

  assign byte_o        = data_q[7:0];
  assign byte_valid_o  = state_q == FEED;
  assign state_valid_o = state_q == ACCESS;
  assign state_write_o = writing_q;
  assign state_wdata_o = data_q[7:0];

  wire [31:0] clocks;
  polycirc_stopwatch stopwatch (
      .aclk    (aclk),
      .aresetn (core_resetn_o),
      .byte_i  (byte_valid_o && byte_ready_i),
      .result_i(result_valid_i),
      .done_o  (done_o),
      .clocks_o(clocks)
  );

  wire [13:0] field = register_q - CLASS;
  reg  [31:0] value;
  reg         readable;
  always @* begin
    value    = 32'd0;
    readable = 1'b1;
    case (register_q)
      ID:            value = STRUCTURE_ID;
      SIZE:          value = ROW_BYTES;
      CLASS_COUNT:   value = CLASSES;
      COUNTER_COUNT: value = COUNTERS;
      STATUS:        value[0] = done_o;
      LESSON:        value[16:0] = lesson_o;
      COUNTER_INDEX: value = state_address_o;
      CLOCKS:        value = clocks;
      default: begin
        readable = field <= RESULTS[13:0];
        if (readable) value[FIELD_BITS-1:0] = result_i[field*FIELD_BITS+:FIELD_BITS];
      end
    endcase
  end

  // When both wait, the kind that did not go last goes next.
  wire write_waits = s_axi_awvalid && s_axi_wvalid;
  wire write_next = write_waits && !(s_axi_arvalid && writing_q);

  always @(posedge aclk) begin
    core_resetn_o <= aresetn;
    case (state_q)
      IDLE:
      if (write_waits || s_axi_arvalid) begin
        writing_q <= write_next;
        state_q   <= ACCEPT;
      end
      ACCEPT: begin
        register_q <= writing_q ? s_axi_awaddr[15:2] : s_axi_araddr[15:2];
        data_q     <= s_axi_wdata;
        error_q    <= 1'b0;
        state_q    <= DECODE;
      end
      DECODE: begin
        state_q <= RESPOND;
        if (LEARNS && register_q == COUNTER) begin
          state_q <= ACCESS;
        end else if (!writing_q) begin
          data_q  <= value;
          error_q <= !readable;
        end else begin
          case (register_q)
            CONTROL:       core_resetn_o <= aresetn && !data_q[0];
            LESSON:        lesson_o <= data_q[16:0];
            COUNTER_INDEX: state_address_o <= data_q;
            DATA_WORD, DATA_BYTE: begin
              more_bytes_q <= register_q == DATA_WORD ? 2'd3 : 2'd0;
              state_q      <= FEED;
            end
            default:       error_q <= 1'b1;
          endcase
        end
      end
      FEED:
      if (byte_ready_i) begin
        data_q       <= data_q >> 8;
        more_bytes_q <= more_bytes_q - 1'b1;
        if (more_bytes_q == 2'd0) state_q <= RESPOND;
      end
      ACCESS:
      if (state_ready_i) begin
        data_q          <= {{24{state_rdata_i[7]}}, state_rdata_i};
        state_address_o <= state_address_o + 1'b1;
        state_q         <= RESPOND;
      end
      default: if (writing_q ? s_axi_bready : s_axi_rready) state_q <= IDLE;
    endcase

    if (!aresetn) begin
      state_q         <= IDLE;
      writing_q       <= 1'b0;
      lesson_o        <= 17'd0;
      state_address_o <= 32'd0;
    end
  end
endmodule

`default_nettype wire
