// Turns the RAM of gowin_rams.txt into Gowin's SDPB or, for whole bytes of nine bits, its SDPX9B.
`define GOWIN_RAM(CELL, BITS) \
  CELL #( \
      .INIT_RAM_00(part('h00)), .INIT_RAM_01(part('h01)), .INIT_RAM_02(part('h02)), .INIT_RAM_03(part('h03)), \
      .INIT_RAM_04(part('h04)), .INIT_RAM_05(part('h05)), .INIT_RAM_06(part('h06)), .INIT_RAM_07(part('h07)), \
      .INIT_RAM_08(part('h08)), .INIT_RAM_09(part('h09)), .INIT_RAM_0A(part('h0A)), .INIT_RAM_0B(part('h0B)), \
      .INIT_RAM_0C(part('h0C)), .INIT_RAM_0D(part('h0D)), .INIT_RAM_0E(part('h0E)), .INIT_RAM_0F(part('h0F)), \
      .INIT_RAM_10(part('h10)), .INIT_RAM_11(part('h11)), .INIT_RAM_12(part('h12)), .INIT_RAM_13(part('h13)), \
      .INIT_RAM_14(part('h14)), .INIT_RAM_15(part('h15)), .INIT_RAM_16(part('h16)), .INIT_RAM_17(part('h17)), \
      .INIT_RAM_18(part('h18)), .INIT_RAM_19(part('h19)), .INIT_RAM_1A(part('h1A)), .INIT_RAM_1B(part('h1B)), \
      .INIT_RAM_1C(part('h1C)), .INIT_RAM_1D(part('h1D)), .INIT_RAM_1E(part('h1E)), .INIT_RAM_1F(part('h1F)), \
      .INIT_RAM_20(part('h20)), .INIT_RAM_21(part('h21)), .INIT_RAM_22(part('h22)), .INIT_RAM_23(part('h23)), \
      .INIT_RAM_24(part('h24)), .INIT_RAM_25(part('h25)), .INIT_RAM_26(part('h26)), .INIT_RAM_27(part('h27)), \
      .INIT_RAM_28(part('h28)), .INIT_RAM_29(part('h29)), .INIT_RAM_2A(part('h2A)), .INIT_RAM_2B(part('h2B)), \
      .INIT_RAM_2C(part('h2C)), .INIT_RAM_2D(part('h2D)), .INIT_RAM_2E(part('h2E)), .INIT_RAM_2F(part('h2F)), \
      .INIT_RAM_30(part('h30)), .INIT_RAM_31(part('h31)), .INIT_RAM_32(part('h32)), .INIT_RAM_33(part('h33)), \
      .INIT_RAM_34(part('h34)), .INIT_RAM_35(part('h35)), .INIT_RAM_36(part('h36)), .INIT_RAM_37(part('h37)), \
      .INIT_RAM_38(part('h38)), .INIT_RAM_39(part('h39)), .INIT_RAM_3A(part('h3A)), .INIT_RAM_3B(part('h3B)), \
      .INIT_RAM_3C(part('h3C)), .INIT_RAM_3D(part('h3D)), .INIT_RAM_3E(part('h3E)), .INIT_RAM_3F(part('h3F)), \
      .BIT_WIDTH_0(WIDTH), .BIT_WIDTH_1(WIDTH), .BLK_SEL_0(3'd0), .BLK_SEL_1(3'd0), \
      .READ_MODE(1'b0), .RESET_MODE("SYNC") \
  ) _TECHMAP_REPLACE_ ( \
      .CLKA(PORT_W_CLK), .CEA(PORT_W_WR_EN), .ADA(PORT_W_ADDR | EVERY_BYTE), .DI(written[BITS-1:0]), \
      .CLKB(PORT_R_CLK), .CEB(PORT_R_CLK_EN), .ADB(PORT_R_ADDR), .DO(read[BITS-1:0]), \
      .BLKSELA(3'd0), .BLKSELB(3'd0), .RESETA(1'b0), .RESETB(1'b0), .OCE(1'b1) \
  )

module \$__POLYCIRC_GOWIN_RAM_ #(
    parameter INIT  = 0,
    parameter WIDTH = 36
) (
    input              PORT_W_CLK,
    input              PORT_W_WR_EN,
    input  [     13:0] PORT_W_ADDR,
    input  [WIDTH-1:0] PORT_W_WR_DATA,
    input              PORT_R_CLK,
    input              PORT_R_CLK_EN,
    input  [     13:0] PORT_R_ADDR,
    output [WIDTH-1:0] PORT_R_RD_DATA
);
  localparam BYTE_BITS = WIDTH < 9 ? 8 : 9;
  // A wide port has no use for the lowest bits of its address, so they enable its bytes.
  localparam [13:0] EVERY_BYTE = WIDTH == 36 ? 15 : WIDTH == 18 ? 3 : 0;

  // 32 bytes of the contents, which Yosys always gives with their ninth bits.
  function [32*BYTE_BITS-1:0] part(input integer index);
    integer i;
    for (i = 0; i < 32; i = i + 1) part[BYTE_BITS*i+:BYTE_BITS] = INIT[9*(32*index+i)+:BYTE_BITS];
  endfunction

  wire [35:0] written = PORT_W_WR_DATA;
  wire [35:0] read;
  assign PORT_R_RD_DATA = read[WIDTH-1:0];

  generate
    if (WIDTH < 9) `GOWIN_RAM(SDPB, 32);
    else `GOWIN_RAM(SDPX9B, 36);
  endgenerate
endmodule
