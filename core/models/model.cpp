#include "core/models/model.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/numeric/product.h"

namespace patchscope {

Matrix Model::activations(int bank, const Matrix& data) const {
  return product(data, transpose(banks().at(bank).vectors));
}

void Model::refuse(std::string_view capability) const {
  throw InputError(fmt::format("A model of the kind {} has no {}.", kind(), capability));
}

}  // namespace patchscope
