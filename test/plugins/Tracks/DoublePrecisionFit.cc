#include "DoublePrecisionFit.h"

#include <Eigen/LU>

#include <cmath>

#include <pixreco/conditions/MagneticField.h>

namespace pixreco::test {
namespace {

using Eigen::MatrixXd;
using Numbers = std::vector<double>;

struct BrokenLineSolution {
  MatrixXd unknowns;  ///< They are the offset at each hit, and then the change of curvature.
  MatrixXd covariance;
  double chi2;
};

/// Each row of the design matrix is a hit or a kink, divided by its error.
BrokenLineSolution leastSquares(const Numbers& x, const Numbers& y, const Numbers& variance,
                                const Numbers& kinkVariance, bool freeCurvature) {
  const int n = x.size();
  MatrixXd design = MatrixXd::Zero(2 * n - 2, freeCurvature ? n + 1 : n);
  MatrixXd measured = MatrixXd::Zero(2 * n - 2, 1);
  for (int i = 0; i < n; ++i) {
    design(i, i) = 1 / std::sqrt(variance[i]);
    measured(i, 0) = y[i] * design(i, i);
  }
  for (int i = 1; i < n - 1; ++i) {
    const int row = n + i - 1;
    const double weight = 1 / std::sqrt(kinkVariance[i - 1]);
    design(row, i - 1) = weight / (x[i] - x[i - 1]);
    design(row, i + 1) = weight / (x[i + 1] - x[i]);
    design(row, i) = -design(row, i - 1) - design(row, i + 1);
    if (freeCurvature) design(row, n) = weight * (x[i + 1] - x[i - 1]) / 2;
  }
  const MatrixXd transposed = design.transpose();
  const MatrixXd covariance = MatrixXd(transposed * design).inverse();
  const MatrixXd unknowns = covariance * MatrixXd(transposed * measured);
  return {unknowns, covariance, MatrixXd(MatrixXd(design * unknowns) - measured).squaredNorm()};
}

MatrixXd transformed(const MatrixXd& covariance, const std::vector<Numbers>& rows) {
  MatrixXd jacobian = MatrixXd::Zero(rows.size(), covariance.rows());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < rows[i].size(); ++k) jacobian(i, k) = rows[i][k];
  }
  return MatrixXd(jacobian * covariance) * MatrixXd(jacobian.transpose());
}

struct KarimakiCircle {
  double phi, d, kappa;
  MatrixXd covariance;

  void move(double x, double y) {
    const double a = x * std::cos(phi) + y * std::sin(phi), b = x * std::sin(phi) - y * std::cos(phi) + d;
    const double h = 1 + kappa * d, f = 1 + kappa * b;
    const double bigA = 2 * b + kappa * (a * a + b * b), u = std::sqrt(1 + kappa * bigA);
    const double lambda = bigA / (2 * u * (1 + u) * (1 + u)), mu = 1 / (u * (1 + u)) + kappa * lambda;
    covariance = transformed(covariance, {{h * f / (u * u), -kappa * kappa * a / (u * u), a / (u * u)},
                                          {2 * mu * h * a, 2 * mu * f, mu * (a * a + b * b) - lambda * bigA},
                                          {0, 0, 1}});
    phi = std::atan2(h * std::sin(phi) + kappa * x, h * std::cos(phi) - kappa * y);
    d = bigA / (1 + u);
  }
};

double varianceAlong(const Hits::Row& hit, const Geometry& geometry, double x, double y, double z) {
  const auto& axes = geometry.modules()[hit.detectorIndex].rotation;
  return hit.xerrLocal * std::pow(x * axes[0][0] + y * axes[0][1] + z * axes[0][2], 2) +
         hit.yerrLocal * std::pow(x * axes[1][0] + y * axes[1][1] + z * axes[1][2], 2);
}

}  // namespace

ReferenceFit doublePrecisionFit(const HitList& hits, const Geometry& geometry) {
  const int n = std::min<int>(hits.size(), 4);
  const double field = MagneticField().gevPerCm();
  Numbers x, y, z;
  for (int i = 0; i < n; ++i) {
    x.push_back(hits[i].xGlobal);
    y.push_back(hits[i].yGlobal);
    z.push_back(hits[i].zGlobal);
  }

  // Double precision can afford the circle's centre and radius.
  const double ax = x[n / 2] - x[0], ay = y[n / 2] - y[0], bx = x[n - 1] - x[0], by = y[n - 1] - y[0];
  const double twiceCross = 2 * (ax * by - ay * bx), aa = ax * ax + ay * ay, bb = bx * bx + by * by;
  const double centreX = x[0] + (aa * by - bb * ay) / twiceCross, centreY = y[0] + (bb * ax - aa * bx) / twiceCross;
  const double radius = std::hypot(x[0] - centreX, y[0] - centreY), q = twiceCross > 0 ? -1 : 1;
  Numbers ex, ey, distance, s;
  for (int i = 0; i < n; ++i) {
    const double dx = x[i] - centreX, dy = y[i] - centreY, fromCentre = std::hypot(dx, dy);
    ex.push_back(dx / fromCentre);
    ey.push_back(dy / fromCentre);
    distance.push_back(fromCentre - radius);
    s.push_back(q * radius * std::atan2(dy * centreX - dx * centreY, -dx * centreX - dy * centreY));
  }

  const double t = (z[n - 1] - z[0]) / (s[n - 1] - s[0]), g = std::sqrt(1 + t * t);
  Numbers path, across, lineVariance, circleVariance, theta2, lineKinks, circleKinks;
  for (int i = 0; i < n; ++i) {
    path.push_back((s[i] + t * z[i]) / g);
    across.push_back(((z[i] - z[0]) - t * (s[i] - s[0])) / g);
    lineVariance.push_back(varianceAlong(hits[i], geometry, -t * ey[i] / g, t * ex[i] / g, 1 / g));
    circleVariance.push_back(varianceAlong(hits[i], geometry, ex[i], ey[i], 0));
  }
  for (int i = 0; i < n - 1; ++i) {
    const double material = std::abs(path[i + 1] - path[i]) * 0.06 / 16, p = g * std::min(field * radius, 20.0);
    theta2.push_back(0.7 * std::pow(0.0136 / p, 2) * material * std::pow(1 + 0.038 * std::log(material), 2));
  }
  for (int i = 1; i < n - 1; ++i) {
    lineKinks.push_back(theta2[i - 1] + theta2[i]);
    circleKinks.push_back(g * g * lineKinks.back());
  }

  const BrokenLineSolution line = leastSquares(path, across, lineVariance, lineKinks, false);
  const double l = path[1] - path[0], m = (line.unknowns(1, 0) - line.unknowns(0, 0)) / l;
  const double c = (z[0] - t * s[0]) / g + line.unknowns(0, 0) - m * path[0], h = g / (1 - m * t);
  MatrixXd lineCovariance = transformed(line.covariance, {{-1 / l, 1 / l}, {1, 0}});
  lineCovariance(0, 0) += theta2[0];
  lineCovariance = transformed(lineCovariance, {{1, 0}, {-path[0], 1}});
  lineCovariance = transformed(lineCovariance, {{h * h, 0}, {c * t * h * h / g, h}});

  const BrokenLineSolution bend = leastSquares(s, distance, circleVariance, circleKinks, true);
  const auto fittedX = [&](int i) { return x[i] + (bend.unknowns(i, 0) - distance[i]) * ex[i]; };
  const auto fittedY = [&](int i) { return y[i] + (bend.unknowns(i, 0) - distance[i]) * ey[i]; };
  const double cx = fittedX(1) - fittedX(0), cy = fittedY(1) - fittedY(0), cc = cx * cx + cy * cy;
  Numbers ofCurvature(n + 1);
  ofCurvature[n] = q;
  KarimakiCircle circle{
      std::atan2(cy, cx), -q * (radius - std::sqrt(radius * radius - cc / 4)), q * (1 / radius + bend.unknowns(n, 0)),
      transformed(bend.covariance,
                  {{(cx * ey[0] - cy * ex[0]) / cc, (cx * ey[1] - cy * ex[1]) / cc}, {}, ofCurvature})};
  circle.move(cx / 2, cy / 2);
  circle.covariance(0, 0) += g * g * theta2[0];
  circle.move(fittedX(0), fittedY(0));
  const MatrixXd circleCovariance = transformed(circle.covariance, {{1}, {0, 1}, {0, 0, 1 / field}});

  ReferenceFit fit{.parameters = {circle.phi, circle.d, circle.kappa / field, (t + m) / (1 - m * t), c * h},
                   .covariance = {},
                   .chi2 = (line.chi2 + bend.chi2) / (2 * n - 5)};
  for (int i = 0; i < 5; ++i) {
    for (int k = 0; k < 5; ++k) {
      if (i < 3 && k < 3) fit.covariance[i][k] = circleCovariance(i, k);
      if (i >= 3 && k >= 3) fit.covariance[i][k] = lineCovariance(i - 3, k - 3);
    }
  }
  return fit;
}

}  // namespace pixreco::test
