#include <cstdint>

// USART6 is on the header: D1 is PC6, which sends, and D0 is PC7.
namespace polycirc::platform::stm32f4 {
constexpr std::uintptr_t usart_base = 0x40011400;
constexpr std::uintptr_t usart_clock_register = 0x40023844;  // RCC_APB2ENR
constexpr unsigned usart_clock_bit = 5;
constexpr char port = 'C';
constexpr unsigned tx_pin = 6;
constexpr unsigned rx_pin = 7;
constexpr std::uint32_t alternate_function = 8;
}  // namespace polycirc::platform::stm32f4

#include "firmware/cortex_m/stm32f4.hpp"
