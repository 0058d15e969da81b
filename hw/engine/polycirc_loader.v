// Checks an image while it copies it into the memories. The image is little-endian words, in the order
// of the parts below. Each size is given as the last address, so one that is too large has a high bit.
// It takes a bit in each clock, which makes the CRC a few gates.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_loader #(
    parameter CODE_BITS = 11,
    parameter DATA_BITS = 15   // at least CODE_BITS
) (
    input  wire                 aclk,
    input  wire                 aresetn,

    input  wire [          7:0] byte_i,
    input  wire                 last_i,
    input  wire                 valid_i,
    output wire                 ready_o,

    output reg  [DATA_BITS-1:0] address_o,
    output reg  [         31:0] word_o,
    output wire                 code_o,  // writes that word there
    output wire                 data_o,

    output reg  [         31:0] sensor_o,
    output reg                  loaded_o,
    output reg                  refused_o
);
  localparam [2:0] MAGIC = 3'd0, SENSOR = 3'd1, MEMORY_SIZE = 3'd2, CODE_SIZE = 3'd3,
                   CODE = 3'd4, DATA_SIZE = 3'd5, DATA = 3'd6, CHECKSUM = 3'd7;
  localparam [31:0] PCE1 = 32'h31454350;
  // zlib's CRC-32. Any message that ends with its own leaves this residue.
  localparam [31:0] POLYNOMIAL = 32'hEDB88320, RESIDUE = 32'hDEBB20E3;

  reg [2:0] part_q;
  reg [4:0] bit_q;
  reg [31:0] crc_q;
  reg [DATA_BITS-1:0] last_address_q;
  reg has_word_q, has_ended_q;  // each for one clock, in which no bit is taken
  reg skipping_q;               // the rest of an image that was refused

  wire shifts   = valid_i && !has_word_q && !has_ended_q;
  wire incoming = byte_i[bit_q[2:0]];
  assign ready_o = shifts && bit_q[2:0] == 3'd7;
  assign code_o  = has_word_q && part_q == CODE;
  assign data_o  = has_word_q && part_q == DATA;

  reg is_sound;
  always @* begin
    case (part_q)
      MAGIC:                  is_sound = word_o == PCE1;
      MEMORY_SIZE, DATA_SIZE: is_sound = word_o[31:DATA_BITS] == 0;
      CODE_SIZE:              is_sound = word_o[31:CODE_BITS] == 0;
      CHECKSUM:               is_sound = crc_q == RESIDUE;
      default:                is_sound = 1'b1;
    endcase
  end
  wire is_whole = has_word_q && part_q == CHECKSUM && is_sound;
  wire fails    = (has_word_q && !is_sound) || (has_ended_q && !is_whole);

  always @(posedge aclk) begin
    has_word_q  <= shifts && bit_q == 5'd31 && !skipping_q;
    has_ended_q <= ready_o && last_i;
    if (shifts) begin
      word_o <= {incoming, word_o[31:1]};
      crc_q  <= (crc_q >> 1) ^ (POLYNOMIAL & {32{crc_q[0] ^ incoming}});
      bit_q  <= bit_q + 1'b1;
      {loaded_o, refused_o} <= {1'b0, skipping_q};
    end

    if (code_o || data_o) begin
      address_o <= address_o + 1'b1;
      if (address_o == last_address_q) part_q <= part_q + 1'b1;
    end else if (has_word_q) begin
      address_o      <= {DATA_BITS{1'b0}};
      last_address_q <= word_o[DATA_BITS-1:0];
      part_q         <= part_q + 1'b1;
      if (part_q == SENSOR) sensor_o <= word_o;
    end

    if (is_whole || fails || !aresetn) begin
      part_q <= MAGIC;
      crc_q  <= 32'hFFFFFFFF;
      bit_q  <= 5'd0;
      {loaded_o, refused_o, skipping_q} <= {is_whole, fails, fails && !has_ended_q};
    end
    if (!aresetn) {loaded_o, refused_o, skipping_q, has_word_q, has_ended_q} <= 5'd0;
  end
endmodule

`default_nettype wire
