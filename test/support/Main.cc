#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif
#include <filesystem>

/// Some tests ask for more memory than there is, and expect an exception.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  // Tests name configurations from the top of the source tree. A copy that is run elsewhere must be started there.
  std::error_code ignored;
  std::filesystem::current_path(PIXRECO_SOURCE_DIR, ignored);
  return Catch::Session().run(count, arguments);
}
