#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "Harness.h"

/// Ends a test that cannot run here. Catch2 2 knows no skipping, so CTest looks for the message.
#define SKIP_IF(reason) \
  if (pixreco::test::skips(reason)) return

#define GPU_TEST(name, tags) PIXRECO_GPU_TEST(name, tags, INTERNAL_CATCH_UNIQUE_NAME(body))
#define PIXRECO_GPU_TEST(name, tags, body)   \
  static void body();                        \
  TEST_CASE(name, "[gpu]" tags) {            \
    SKIP_IF(pixreco::gpu::whyUnavailable()); \
    body();                                  \
  }                                          \
  static void body()

/// A test for each back end. Its body has `backend`, which is "cpu" or "cuda".
#define BACKEND_TEST(name) PIXRECO_BACKEND_TEST(name, INTERNAL_CATCH_UNIQUE_NAME(body))
#define PIXRECO_BACKEND_TEST(name, body)         \
  static void body(const std::string& backend);  \
  TEST_CASE(name " on the CPU") { body("cpu"); } \
  TEST_CASE(name " on the GPU", "[gpu]") {       \
    SKIP_IF(pixreco::gpu::whyUnavailable());     \
    body("cuda");                                \
  }                                              \
  static void body(const std::string& backend)

#define CHECK_CONTAINS(text, part) CHECK(pixreco::test::ifContaining(text, part) == (part))

/// Checks that a statement throws, with a message that has this part.
#define CHECK_FAILS(statement, part) CHECK_CONTAINS(pixreco::test::errorOf([&] { statement; }), part)
