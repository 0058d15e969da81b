// Reads bytes from an SPI flash, from one address on, until it is stopped. It uses only two commands
// that every such flash has, in SPI mode 0, with a clock at half of ours.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_flash_reader #(
    parameter        CLOCK_HZ = 12_000_000,
    parameter [23:0] ADDRESS  = 24'h100000
) (
    input  wire       aclk,
    input  wire       aresetn,
    input  wire       stop_i,   // for good
    output wire       busy_o,

    output reg        flash_select_n_o,
    output reg        flash_clock_o,
    output wire       flash_data_o,
    input  wire       flash_data_i,

    output reg  [7:0] byte_o,
    output reg        valid_o,
    input  wire       ready_i
);
  // An iCE40 leaves the flash in deep power-down. It is woken first, and then given 50 us.
  localparam [1:0] WAKE = 2'd0, PAUSE = 2'd1, READ = 2'd2, STOPPED = 2'd3;
  localparam [39:0] COMMANDS = {8'hAB, 8'h03, ADDRESS};
  localparam PAUSE_BITS = $clog2(CLOCK_HZ / 20_000);

  reg [1:0] state_q;
  reg [5:0] bit_q;  // 0 to 39 for the commands, and then 40 to 47 for each byte
  reg [PAUSE_BITS:0] pause_q;

  wire [63:0] outgoing = {COMMANDS, 24'd0};
  assign flash_data_o = outgoing[~bit_q];
  assign busy_o = state_q != STOPPED;

  always @(posedge aclk) begin
    flash_select_n_o <= state_q == PAUSE || state_q == STOPPED;
    if (ready_i) valid_o <= 1'b0;

    if (state_q == PAUSE) begin
      pause_q <= pause_q + 1'b1;
      if (pause_q[PAUSE_BITS]) state_q <= READ;
    end else if (flash_clock_o) begin
      // The flash changes its bit after this falling edge, so the bit has had a whole period.
      flash_clock_o <= 1'b0;
      byte_o        <= {byte_o[6:0], flash_data_i};
      bit_q         <= bit_q == 6'd47 ? 6'd40 : bit_q + 1'b1;
      valid_o       <= bit_q == 6'd47;
      if (bit_q == 6'd7) state_q <= PAUSE;
    end else begin
      flash_clock_o <= !flash_select_n_o && !valid_o;
    end

    if (!aresetn) {state_q, bit_q, pause_q} <= {WAKE, 6'd0, {PAUSE_BITS + 1{1'b0}}};
    else if (stop_i) state_q <= STOPPED;
    if (!aresetn || state_q == STOPPED) {flash_select_n_o, flash_clock_o, valid_o} <= 3'b100;
  end
endmodule

`default_nettype wire
