#pragma once

namespace fluence::test {

/// Called once every test has run.
inline void (*after_tests)() = [] {};

/// Says why a test cannot go on here. If nothing fails, ctest lists the program as skipped.
void note_skipped(char const* reason);

}  // namespace fluence::test
