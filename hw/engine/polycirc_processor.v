// Steps a model's program. An instruction is fetched in one clock, its registers are read in the
// next, and in the third it is carried out. One that needs longer holds the other two where they are,
// so its clocks never depend on its neighbours, and the host can count them.
//
//    31     27  26  25   21 20   16 15                0
//   │operation│ i │   d   │   a   │ constant, or b in 4:0 │
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_processor #(
    parameter CODE_BITS = 11,
    parameter DATA_BITS = 15
) (
    input  wire                 aclk,
    input  wire                 run_i,  // it starts at instruction 0

    // Each memory answers in the next clock, and then holds its answer.
    output wire                 fetch_o,
    output wire [CODE_BITS-1:0] fetch_address_o,
    input  wire [         31:0] fetched_i,

    output wire [DATA_BITS-1:0] address_o,
    output wire [          3:0] write_lanes_o,
    output wire [         31:0] stored_o,
    output wire                 read_o,
    input  wire [         31:0] read_i,

    input  wire                 empty_i,
    output wire                 pop_o,
    input  wire [         16:0] queued_i,
    output wire                 starved_o,

    output wire [         17:0] given_o,
    output wire                 give_o,
    input  wire                 given_i
);
  // An operation is its group, and three bits that the group reads in its own way.
  localparam [1:0] ARITHMETIC = 2'd0, UNIT = 2'd1, MEMORY = 2'd2, BRANCH = 2'd3;
  localparam [2:0] ADD = 3'd0, SUBTRACT = 3'd1, AND = 3'd2, XOR = 3'd3,
                   SHIFT = 3'd4, LESS = 3'd5, MIN = 3'd6, MAX = 3'd7;
  localparam [1:0] MULTIPLY = 2'd0, DOT = 2'd1, TAKE = 2'd2, GIVE = 2'd3;
  localparam [1:0] BYTE = 2'd0, HALF = 2'd1;

  // ---- Fetch, and read the registers ----

  wire done, jumps;
  reg [CODE_BITS-1:0] fetched_address_q;
  /* verilator lint_off UNUSED */  // register a has been read by then
  reg [31:0] instruction_q;
  /* verilator lint_on UNUSED */
  reg valid_q;   // it was not fetched in the shadow of a jump
  reg begun_q;   // this is not its first clock

  assign fetch_o = done || !run_i;
  assign fetch_address_o = !run_i ? {CODE_BITS{1'b0}}
                         : jumps  ? instruction_q[CODE_BITS-1:0]
                                  : fetched_address_q + 1'b1;

  always @(posedge aclk) begin
    if (fetch_o) begin
      fetched_address_q <= fetch_address_o;
      instruction_q     <= fetched_i;
      valid_q           <= run_i && !jumps;
    end
    begun_q <= !fetch_o && !starved_o;
  end

  wire [ 1:0] group    = instruction_q[31:30];
  wire [ 2:0] variant  = instruction_q[29:27];
  wire [31:0] constant = {{16{instruction_q[15]}}, instruction_q[15:0]};

  wire in_unit    = valid_q && group == UNIT;
  wire multiplies = in_unit && variant[1:0] == MULTIPLY;
  wire dots       = in_unit && variant[1:0] == DOT;
  wire takes      = in_unit && variant[1:0] == TAKE;
  wire gives      = in_unit && variant[1:0] == GIVE;
  wire loads      = valid_q && group == MEMORY && !variant[2];
  wire stores     = valid_q && group == MEMORY && variant[2];
  wire branches   = valid_q && group == BRANCH;

  // A store or a branch needs its constant and writes no register, so d names its second one.
  wire [31:0] a, second;
  reg  [31:0] result;
  polycirc_register_file registers (
      .aclk(aclk), .read_i(fetch_o),
      .first_address_i(fetched_i[20:16]), .first_o(a),
      .second_address_i(fetched_i[31] ? fetched_i[25:21] : fetched_i[4:0]), .second_o(second),
      .write_i(valid_q && done && !(stores || branches || gives)),
      .write_address_i(instruction_q[25:21]), .data_i(result)
  );
  wire [31:0] b = instruction_q[26] ? constant : second;

  // ---- Arithmetic. One adder also compares, and finds addresses. ----

  wire subtracts = group == BRANCH || (group == ARITHMETIC && variant != ADD);
  wire [31:0] addend = b ^ {32{subtracts}};
  wire [32:0] sum = {a[31], a} + {addend[31], addend} + {32'd0, subtracts};
  wire is_less = sum[32];

  /* verilator lint_off UNUSED */  // the top half only fills the shift with the sign
  wire [63:0] shifted = {{32{a[31]}}, a} >> b[4:0];
  /* verilator lint_on UNUSED */

  // Bit 1 chooses "less" over "equal", and bit 0 inverts it.
  assign jumps = branches && (variant[1] ? is_less : a == second) != variant[0];

  // The low half of a product is the same with signs or without, and takes three products of halves.
  /* verilator lint_off UNUSED */
  wire [31:0] low_low, low_high, high_low;
  /* verilator lint_on UNUSED */
  polycirc_multiplier multiplier0 (.aclk(aclk), .enable_i(multiplies), .a_i(a[15:0]), .b_i(b[15:0]), .product_o(low_low));
  polycirc_multiplier multiplier1 (.aclk(aclk), .enable_i(multiplies), .a_i(a[15:0]), .b_i(b[31:16]), .product_o(low_high));
  polycirc_multiplier multiplier2 (.aclk(aclk), .enable_i(multiplies), .a_i(a[31:16]), .b_i(b[15:0]), .product_o(high_low));
  wire [31:0] product = {low_low[31:16] + low_high[15:0] + high_low[15:0], low_low[15:0]};

  // ---- Memory. Addresses count bytes, and wrap. ----

  wire [DATA_BITS-1:0] dot_address;
  wire [21:0] dot_sum;
  wire dot_reads, dot_done;
  polycirc_dot #(.ADDRESS_BITS(DATA_BITS)) dot (
      .aclk(aclk), .enable_i(dots), .start_i(!begun_q),
      .first_i(a[DATA_BITS+1:2]), .second_i(second[DATA_BITS+1:2]), .last_word_i(instruction_q[15:5]),
      .address_o(dot_address), .read_o(dot_reads), .word_i(read_i), .sum_o(dot_sum), .done_o(dot_done)
  );

  wire [1:0] size = variant[1:0];
  assign address_o = dots ? dot_address : sum[DATA_BITS+1:2];
  assign read_o    = (loads && !begun_q) || dot_reads;
  assign stored_o  = size == BYTE ? {4{second[7:0]}} : size == HALF ? {2{second[15:0]}} : second;
  assign write_lanes_o = !stores      ? 4'b0000
                       : size == BYTE ? 4'b0001 << sum[1:0]
                       : size == HALF ? 4'b0011 << {sum[1], 1'b0}
                                      : 4'b1111;

  // A byte is a code, and has no sign. A half is a sample, and has one.
  reg [1:0] offset_q;
  always @(posedge aclk) if (loads) offset_q <= sum[1:0];
  wire [15:0] half   = offset_q[1] ? read_i[31:16] : read_i[15:0];
  wire [31:0] loaded = size == BYTE ? {24'd0, offset_q[0] ? half[15:8] : half[7:0]}
                     : size == HALF ? {{16{half[15]}}, half}
                                    : read_i;

  // ---- The streams. A recording's last value is taken with the top bit set. ----

  assign starved_o = takes && !begun_q && empty_i;
  assign pop_o     = takes && !begun_q && !empty_i;
  assign give_o    = gives && run_i;
  assign given_o   = {constant[1:0], a[15:0]};

  // ---- The result ----

  assign done = loads || multiplies || takes ? begun_q : dots ? dot_done : !gives || given_i;

  always @* begin
    case (group)
      ARITHMETIC:
        case (variant)
          ADD, SUBTRACT: result = sum[31:0];
          AND:           result = a & b;
          XOR:           result = a ^ b;
          SHIFT:         result = shifted[31:0];
          LESS:          result = {31'd0, is_less};
          MIN, MAX:      result = is_less == variant[0] ? b : a;
        endcase
      UNIT:    result = variant[1] ? {queued_i[16], 15'd0, queued_i[15:0]} : variant[0] ? {10'd0, dot_sum} : product;
      default: result = loaded;
    endcase
  end
endmodule

`default_nettype wire
