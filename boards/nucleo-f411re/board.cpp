#include <cstdint>

// USART2 goes to the ST-LINK, which is the USB serial port.
namespace polycirc::platform::stm32f4 {
constexpr std::uintptr_t usart_base = 0x40004400;
constexpr std::uintptr_t usart_clock_register = 0x40023840;  // RCC_APB1ENR
constexpr unsigned usart_clock_bit = 17;
constexpr char port = 'A';
constexpr unsigned tx_pin = 2;
constexpr unsigned rx_pin = 3;
constexpr std::uint32_t alternate_function = 7;
}  // namespace polycirc::platform::stm32f4

#include "firmware/cortex_m/stm32f4.hpp"
