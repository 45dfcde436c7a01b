#pragma once

#include "core/numeric/matrix.h"

// Fourier transforms on a torus. A spectrum is a real (rows, columns) matrix in the order of the
// discrete transform, and a table of lags is as in parameters.h.

namespace patchscope::field {

struct Extent {
  int rows = 0;
  int columns = 0;

  int area() const { return rows * columns; }
};

/// The least length from `length` on whose transform is quick.
int quick_length(int length);

/// Of a symmetric table of lags, wrapped around the torus.
Matrix spectrum_of(std::span<const float> lags, Extent table, Extent torus);
/// The reverse, cut to a table that is no larger than the torus.
std::vector<float> lags_of(const Matrix& spectrum, Extent table);

/// The power spectrum of a tapered `plane`, with zeros around it to fill the torus. White noise of
/// variance v has v at every frequency.
Matrix periodogram(Matrix plane, Extent torus);

/// These two take a plane of real numbers to as many packed coefficients and back, in place.
void transform(std::span<float> plane, Extent torus);
void transform_back(std::span<float> coefficients, Extent torus);
/// A symmetric spectrum as the factors of those packed coefficients.
std::vector<float> packed(const Matrix& spectrum);

}  // namespace patchscope::field
