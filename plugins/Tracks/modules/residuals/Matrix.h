#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace pixreco::residuals {

/// A small square matrix, which starts as zeros.
class Matrix {
 public:
  explicit Matrix(std::size_t size) : size_(size), values_(size * size) {}

  double& operator()(std::size_t row, std::size_t column) { return values_[row * size_ + column]; }
  double operator()(std::size_t row, std::size_t column) const { return values_[row * size_ + column]; }

  void setSymmetric(std::size_t i, std::size_t j, double value) {
    (*this)(i, j) = value;
    (*this)(j, i) = value;
  }

  /// By Gauss-Jordan elimination: the steps that turn this matrix into the identity turn the identity into the inverse.
  /// A singular matrix gives values that are not finite.
  Matrix inverse() const {
    Matrix rest = *this;
    Matrix result(size_);
    for (std::size_t i = 0; i < size_; ++i) result(i, i) = 1;

    for (std::size_t step = 0; step < size_; ++step) {
      const std::size_t pivot = rest.largestInColumn(step);
      const double factor = 1 / rest(pivot, step);
      for (Matrix* matrix : {&rest, &result}) {
        matrix->swapRows(step, pivot);
        matrix->scaleRow(step, factor);
      }
      for (std::size_t row = 0; row < size_; ++row) {
        if (row == step) continue;
        const double multiple = rest(row, step);
        for (Matrix* matrix : {&rest, &result}) matrix->subtractRow(step, multiple, row);
      }
    }
    return result;
  }

 private:
  /// The row, at or below the diagonal, that has the largest value in this column.
  std::size_t largestInColumn(std::size_t column) const {
    std::size_t largest = column;
    for (std::size_t row = column + 1; row < size_; ++row) {
      if (std::abs((*this)(row, column)) > std::abs((*this)(largest, column))) largest = row;
    }
    return largest;
  }

  void swapRows(std::size_t a, std::size_t b) {
    for (std::size_t column = 0; column < size_; ++column) std::swap((*this)(a, column), (*this)(b, column));
  }

  void scaleRow(std::size_t row, double factor) {
    for (std::size_t column = 0; column < size_; ++column) (*this)(row, column) *= factor;
  }

  void subtractRow(std::size_t row, double multiple, std::size_t from) {
    for (std::size_t column = 0; column < size_; ++column) (*this)(from, column) -= multiple * (*this)(row, column);
  }

  std::size_t size_;
  std::vector<double> values_;
};

}  // namespace pixreco::residuals
