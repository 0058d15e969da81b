#include "text/source_text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace polycirc::text {
namespace {

/// Those of C11 and C++20, and then the others of IEEE 1800-2017, between spaces.
constexpr std::string_view c_words =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char"
    " char16_t char32_t char8_t class co_await co_return co_yield compl concept const const_cast"
    " consteval constexpr constinit continue decltype default delete do double dynamic_cast else"
    " enum explicit export extern false float for friend goto if inline int long mutable"
    " namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
    " register reinterpret_cast requires restrict return short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw true try typedef"
    " typeid typename union unsigned using virtual void volatile wchar_t while xor xor_eq ";
constexpr std::string_view verilog_words =
    " accept_on alias always always_comb always_ff always_latch assign assume automatic before"
    " begin bind bins binsof bit buf bufif0 bufif1 byte casex casez cell chandle checker"
    " clocking cmos config constraint context cover covergroup coverpoint cross deassign"
    " defparam design disable dist edge end endcase endchecker endclass endclocking endconfig"
    " endfunction endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram"
    " endproperty endsequence endspecify endtable endtask event eventually expect extends final"
    " first_match force foreach forever fork forkjoin function generate genvar global highz0"
    " highz1 iff ifnone ignore_bins illegal_bins implements implies import incdir include"
    " initial inout input inside instance integer interconnect interface intersect join join_any"
    " join_none large let liblist library local localparam logic longint macromodule mailbox"
    " matches medium modport module nand negedge nettype nexttime nmos nor noshowcancelled"
    " notif0 notif1 null output package packed parameter pmos posedge primitive priority process"
    " program property pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure"
    " rand randc randcase randsequence rcmos real realtime ref reg reject_on release repeat"
    " rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with"
    " scalared semaphore sequence shortint shortreal showcancelled small soft solve specify"
    " specparam std string strong strong0 strong1 super supply0 supply1 sync_accept_on"
    " sync_reject_on table tagged task throughout time timeprecision timeunit tran tranif0"
    " tranif1 tri tri0 tri1 triand trior trireg type unique unique0 until until_with untyped use"
    " uwire var vectored wait wait_order wand weak weak0 weak1 wildcard wire with within wor"
    " wreal xnor ";

/// Macros in lower case that compilers or C's headers define, and the types of the members.
constexpr std::string_view no_members =
    " complex errno i386 imaginary int32_t linux mips noreturn sparc stderr stdin stdout sun"
    " typeof uint32_t unix ";

/// In upper case, as in an include guard, since some file systems ignore case. A header that has no
/// extension or is in a folder, such as <vector> or <avr/io.h>, cannot be hidden.
constexpr std::string_view standard_headers =
    // C, up to C23, and C++
    " ASSERT COMPLEX CTYPE CXXABI ERRNO FENV FLOAT INTTYPES ISO646 LIMITS LOCALE MATH SETJMP"
    " SIGNAL STDALIGN STDARG STDATOMIC STDBIT STDBOOL STDCKDINT STDDEF STDFIX STDINT STDIO STDLIB"
    " STDNORETURN STRING TGMATH THREADS TIME UCHAR WCHAR WCTYPE"
    // POSIX
    " AIO CPIO DEVCTL DIRENT DLFCN ENDIAN FCNTL FMTMSG FNMATCH FTW GLOB GRP ICONV LANGINFO LIBGEN"
    " LIBINTL MONETARY MQUEUE NDBM NETDB NL_TYPES POLL PTHREAD PWD REGEX SCHED SEARCH SEMAPHORE"
    " SPAWN STRINGS STROPTS SYSLOG TAR TERMIOS TRACE ULIMIT UNISTD UTIME UTMPX WORDEXP"
    // The additions of glibc, newlib and avr-libc that programs or other headers include
    " ALLOCA BYTESWAP FEATURES GETOPT IEEEFP MALLOC MEMORY NEWLIB PATHS REENT SYSLIMITS UCONTEXT"
    " XLOCALE"
    // Arduino's cores, and the libraries that come with them
    " ARDUINO BINARY CLIENT EEPROM ETHERNET HARDWAREI2C HARDWARESERIAL HARDWARESERIAL_PRIVATE"
    " HARDWARESPI HID IPADDRESS KEYBOARD LIQUIDCRYSTAL MOUSE NEW PGMSPACE PINS_ARDUINO"
    " PLUGGABLEUSB PRINT PRINTABLE RINGBUFFER SD SERVER SERVO SOFTWARESERIAL SPI STEPPER STREAM"
    " TWI UDP USBAPI USBCORE USBDESC VARIANT WCHARACTER WIFI WINTERRUPTS WIRE WIRING_PRIVATE"
    " WPROGRAM WSTRING"
    // Not headers, but taken in such names as atomic_init, SREG_H and wdt_reset
    " ATOMIC CND MTX SEM SREG WDT ";

bool is_listed(const std::string& word, std::string_view list) {
  return list.find(" " + word + " ") != std::string_view::npos;
}

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

std::string lower_case(std::string text) {
  for (char& c : text) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// Runs of letters and digits, joined by single underscores.
std::string words_of(std::string_view text) {
  constexpr std::size_t longest = 48;
  std::string words;
  for (const char c : text.substr(0, longest)) {
    if (is_lower(c) || is_upper(c) || is_digit(c)) {
      words += c;
    } else if (!words.empty() && words.back() != '_') {
      words += '_';
    }
  }
  if (words.ends_with('_')) words.pop_back();
  return words;
}

}  // namespace

void Lines::add_list(std::string_view indent, std::span<const std::string> items) {
  constexpr std::size_t width = 100;
  std::string line;
  for (const std::string& item : items) {
    if (!line.empty() && indent.size() + line.size() + item.size() + 3 > width) {
      add("{}{},", indent, std::exchange(line, {}));
    }
    line += line.empty() ? item : ", " + item;
  }
  add("{}{}", indent, line);
}

std::string identifier(std::string_view text, const std::string& kind) {
  std::string name = words_of(text);
  if (name.empty()) return kind;
  return is_digit(name.front()) || is_listed(name, c_words) || is_listed(name, verilog_words)
             ? kind + '_' + name
             : name;
}

std::string c_file_stem(std::string_view text, const std::string& kind) {
  const std::string name = identifier(text, kind);
  return is_listed(upper_case(name), standard_headers) ? kind + '_' + name : name;
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

std::vector<std::string> distinct_suffixes(std::span<const std::string> names) {
  std::vector<std::string> suffixes;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    std::string suffix = upper_case(words_of(name));
    if (name.starts_with('-') && !suffix.empty()) suffix.insert(0, "MINUS_");
    if (suffix.empty()) suffix = fmt::format("AT_{}", suffixes.size());
    while (!taken.insert(suffix).second) suffix += fmt::format("_AT_{}", suffixes.size());
    suffixes.push_back(suffix);
  }
  return suffixes;
}

std::vector<std::string> distinct_members(std::span<const std::string> names,
                                          const std::string& kind) {
  std::vector<std::string> members;
  for (const std::string& name : names) {
    const std::string words = lower_case(words_of(name));
    const bool usable = !words.empty() && !is_digit(words.front()) && !is_listed(words, c_words) &&
                        !is_listed(words, no_members);
    members.push_back(usable ? words : fmt::format("{}_{}", kind, words));
  }
  members = distinct_suffixes(members);
  for (std::string& member : members) member = lower_case(member);
  return members;
}

std::size_t control_length(std::string_view text) {
  // Those of ASCII and Latin-1; the separators of lines; and the marks and overrides of direction.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> ranges = {{
      {{"\0", 1}, "\x1F"},
      {"\x7F", "\x7F"},
      {"\xC2\x80", "\xC2\x9F"},
      {"\xD8\x9C", "\xD8\x9C"},
      {"\xE2\x80\x8E", "\xE2\x80\x8F"},
      {"\xE2\x80\xA8", "\xE2\x80\xAE"},  // NOLINT(misc-misleading-bidirectional)
      {"\xE2\x81\xA6", "\xE2\x81\xA9"},  // NOLINT(misc-misleading-bidirectional)
  }};
  for (const auto& [first, last] : ranges) {
    const std::string_view start = text.substr(0, first.size());
    if (first <= start && start <= last) return start.size();
  }
  return 0;
}

std::string without_controls(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0, control_end = 0; at < text.size(); ++at) {
    control_end = std::max(control_end, at + control_length(text.substr(at)));
    if (at < control_end) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[at]));
    } else {
      safe += text[at];
    }
  }
  return safe;
}

std::string comment_text(std::string_view text) {
  std::string safe = "\"";
  for (const char c : text) {
    // These could end or nest a comment, start a macro, or make a trigraph or a continuation.
    const bool pairs = (c == '/' && safe.back() == '*') || (c == '*' && safe.back() == '/') ||
                       (c == '?' && safe.back() == '?');
    if (pairs || c == '`' || c == '\\' || c == '"') {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    } else {
      safe += c;
    }
  }
  return without_controls(safe) + '"';
}

std::string markdown_text(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$!").find(c) != std::string_view::npos) safe += '\\';
    safe += c;
  }
  return without_controls(safe);
}

}  // namespace polycirc::text
