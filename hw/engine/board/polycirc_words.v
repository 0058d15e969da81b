// Tagged words of 16 bits over a UART. Each is three bytes, and only its first has the top bit set, so
// either end finds its place after a lost byte:
//
//   1 tag[4:0] value[15:14]    0 value[13:7]    0 value[6:0]
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_words #(
    parameter CLOCKS_PER_BIT = 12
) (
    input  wire        aclk,
    input  wire        aresetn,
    input  wire        rx_i,
    output wire        tx_o,

    output reg  [20:0] received_o,        // the tag and the value, until the next byte comes
    output reg         received_valid_o,  // for one clock

    input  wire [20:0] send_i,
    input  wire        send_valid_i,
    output wire        send_ready_o
);
  wire [7:0] incoming;
  wire incoming_valid, outgoing_ready;
  reg [1:0] awaited_q, sent_q;  // bytes

  wire [7:0] outgoing = sent_q == 2'd0 ? {1'b1, send_i[20:14]} : {1'b0, sent_q[0] ? send_i[13:7] : send_i[6:0]};
  assign send_ready_o = outgoing_ready && sent_q == 2'd2;

  polycirc_serial #(.CLOCKS_PER_BIT(CLOCKS_PER_BIT)) serial (
      .aclk(aclk), .aresetn(aresetn),
      .rx_i(rx_i), .received_o(incoming), .received_valid_o(incoming_valid),
      .tx_o(tx_o), .send_i(outgoing), .send_valid_i(send_valid_i), .send_ready_o(outgoing_ready)
  );

  always @(posedge aclk) begin
    received_valid_o <= incoming_valid && !incoming[7] && awaited_q == 2'd1;
    if (incoming_valid) begin
      received_o <= {received_o[13:0], incoming[6:0]};
      awaited_q  <= incoming[7] ? 2'd2 : awaited_q >> 1;
    end
    if (outgoing_ready) sent_q <= sent_q + 1'b1;
    if (send_ready_o || !send_valid_i) sent_q <= 2'd0;
    if (!aresetn) {received_valid_o, awaited_q} <= 3'd0;
  end
endmodule

`default_nettype wire
