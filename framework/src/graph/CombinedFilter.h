#pragma once

#include <map>

#include <pixreco/framework/Module.h>

#include "config/WhenExpression.h"

namespace pixreco::detail {

/// The filter that works out an expression under `when`, on the host or on the GPU.
class CombinedFilter : public Filter {
 public:
  /// The product that each name in an expression stands for.
  using Decisions = std::map<std::string, std::uint32_t>;

  static const ModuleType type;

  CombinedFilter(WhenExpression expression, const Decisions& decisions);

  bool needsCores() const override { return false; }

  void produce(Event& event) const;
  void produce(Batch& batch) const;

 private:
  bool holds(const WhenExpression& part, const Event& event) const;
  Gate gateOf(const WhenExpression& part, Batch& batch) const;
  void decideInto(BatchView<Scalar<bool>> results, const WhenExpression& part, Batch& batch) const;

  WhenExpression expression_;
  std::map<std::string, Input<bool>> inputs_;
};

/// One operator of an expression, as a kernel takes it.
struct Combination {
  PIXRECO_INLINE bool passes(std::uint32_t event) const {
    if (operation == WhenExpression::Operation::And) return left.passes(event) && right.passes(event);
    if (operation == WhenExpression::Operation::Or) return left.passes(event) || right.passes(event);
    return !left.passes(event);
  }

  WhenExpression::Operation operation;
  Gate left;
  Gate right = {};
};

/// Enqueues a kernel that decides for each event. The results may overwrite an operand. It is in batch/Selection.cu.
void combineAsync(Batch& batch, Combination combination, BatchView<Scalar<bool>> results);

}  // namespace pixreco::detail
