#pragma once

#include <functional>
#include <string>
#include <vector>

#include <pixreco/framework/Setting.h>

namespace pixreco::detail {

/// The value of a `when`, such as `hard and not (busy or noisy)`, as a tree.
struct WhenExpression {
  enum class Operation { Name, Not, And, Or };

  /// `isLabel` says whether a word is a module's label, since a label may itself be `and`, `or` or `not`.
  static WhenExpression read(const Setting& when, const std::function<bool(const std::string&)>& isLabel);

  /// The expression with single spaces, and with brackets only around an `and` or `or` that is an operand.
  std::string text() const;

  Operation operation;
  std::string name = {};  ///< a label, or LABEL.OUTPUT
  std::vector<WhenExpression> operands = {};
};

}  // namespace pixreco::detail
