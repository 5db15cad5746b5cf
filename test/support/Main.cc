#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif
#include <filesystem>

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  // Tests name configurations from the top of the source tree. A copy that is run elsewhere must be started there.
  std::error_code ignored;
  std::filesystem::current_path(PIXRECO_SOURCE_DIR, ignored);
  return Catch::Session().run(count, arguments);
}
