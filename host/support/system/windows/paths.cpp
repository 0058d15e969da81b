// Text is UTF-8 throughout the program. utf8.manifest makes it so for the arguments and for
// Windows's own calls, and std::filesystem::path gives it back so. But GCC 12's library reads a
// narrow path through the C locale, which MSVCRT cannot set to UTF-8. The linker sends that
// conversion, std::codecvt<wchar_t, char, std::mbstate_t>::do_in, here instead.

#include <windows.h>

#include <locale>

namespace polycirc::host::os {

std::codecvt_base::result widen(
    const void* facet, std::mbstate_t& state, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, const wchar_t* to_end,
    wchar_t*& to_next) asm("__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_");

std::codecvt_base::result widen(const void* /*facet*/, std::mbstate_t& /*state*/, const char* from,
                                const char* from_end, const char*& from_next, wchar_t* to,
                                const wchar_t* to_end, wchar_t*& to_next) {
  const int count = ::MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to,
                                          static_cast<int>(to_end - to));
  from_next = count > 0 ? from_end : from;
  to_next = to + count;
  return from_next == from_end ? std::codecvt_base::ok : std::codecvt_base::error;
}

}  // namespace polycirc::host::os
