#include "core/storage/additions.h"

#include <fmt/format.h>
#include <hdf5.h>

#include "core/base/error.h"

namespace patchscope {
namespace {

void require_copied(long long status, const std::string& name) {
  if (status < 0) throw InputError(fmt::format("{} is damaged, and cannot be copied.", name));
}

void copy_attribute(hid_t from, const std::string& name, hid_t to, const std::string& new_name) {
  const Hdf5Id source(H5Aopen(from, name.c_str(), H5P_DEFAULT), name);
  const Hdf5Id type(H5Tcopy(Hdf5Id(H5Aget_type(source), name)), name);
  const Hdf5Id space(H5Aget_space(source), name);
  const Hdf5Id copy(H5Acreate2(to, new_name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT), name);
  std::vector<char> values(H5Sget_simple_extent_npoints(space) * H5Tget_size(type));
  // A reference is an address in the old file. It is left null, as H5Ocopy leaves it.
  if (values.empty() || H5Tdetect_class(type, H5T_REFERENCE) > 0) return;
  require_copied(H5Aread(source, type, values.data()), name);
  const herr_t written = H5Awrite(copy, type, values.data());
  H5Dvlen_reclaim(type, space, H5P_DEFAULT, values.data());
  require_copied(written, name);
}

/// The name of `Info` depends on HDF5's version.
template <typename Info>
herr_t note_object(hid_t /*top*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

/// The attributes are copied here, because H5Ocopy of HDF5 1.10 crashes on an object with more than
/// eight of them if one is text of variable length.
void copy_object(hid_t from, const std::string& name, hid_t to, const std::string& new_name) {
  const Hdf5Id bare(H5Pcreate(H5P_OBJECT_COPY));
  H5Pset_copy_object(bare, H5O_COPY_WITHOUT_ATTR_FLAG);
  require_copied(H5Ocopy(from, name.c_str(), to, new_name.c_str(), bare, H5P_DEFAULT), name);
  const Hdf5Id original(H5Oopen(from, name.c_str(), H5P_DEFAULT), name);
  const Hdf5Id copy(H5Oopen(to, new_name.c_str(), H5P_DEFAULT), name);
  std::vector<std::string> paths;
  require_copied(
      H5Ovisit2(original, H5_INDEX_NAME, H5_ITER_INC, note_object, &paths, H5O_INFO_BASIC), name);
  for (const std::string& path : paths) {
    const Hdf5Id source(H5Oopen(original, path.c_str(), H5P_DEFAULT), name);
    const Hdf5Id target(H5Oopen(copy, path.c_str(), H5P_DEFAULT), name);
    for (const std::string& attribute : attribute_names(source, name))
      copy_attribute(source, attribute, target, attribute);
  }
}

void copy_member(hid_t from, const std::string& name, hid_t to, const std::string& new_name) {
  H5L_info_t link{};
  require_copied(H5Lget_info(from, name.c_str(), &link, H5P_DEFAULT), name);
  if (link.type == H5L_TYPE_HARD) return copy_object(from, name, to, new_name);
  require_copied(H5Lcopy(from, name.c_str(), to, new_name.c_str(), H5P_DEFAULT, H5P_DEFAULT), name);
}

/// A key that this version has dropped is not the user's.
bool is_setting(const std::string& owner, const std::string& name) {
  return owner == "/settings" &&
         (name.starts_with("data.") || name.starts_with("model.") || name.starts_with("train."));
}

/// Walks Patchscope's own objects, and copies all else that it meets.
struct AdditionFinder {
  const Inventory& own;
  hid_t store;
  std::vector<std::string>& owners;

  void visit(hid_t object, const std::string& path) const {
    std::vector<std::string> attributes = attribute_names(object, path);
    std::erase_if(attributes, [&](const std::string& name) {
      return own.attributes.contains({path, name}) || is_setting(path, name);
    });
    std::vector<std::string> added;
    std::vector<std::pair<std::string, std::string>> ours;
    if (H5Iget_type(object) == H5I_GROUP) {
      for (const std::string& name : link_names(object, path)) {
        const std::string member = path + "/" + lasting_name(object, path, name);
        if (own.objects.contains(member)) {
          ours.emplace_back(name, member);
        } else {
          added.push_back(name);
        }
      }
    }
    if (!attributes.empty() || !added.empty()) {
      const std::string number = std::to_string(owners.size());
      const Hdf5Id kept(H5Gcreate2(store, number.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
      owners.push_back(path);
      for (const std::string& name : attributes) copy_attribute(object, name, kept, name);
      for (const std::string& name : added) copy_member(object, name, kept, name);
    }
    for (const auto& [name, member] : ours) {
      visit(Hdf5Id(H5Oopen(object, name.c_str(), H5P_DEFAULT), member), member);
    }
  }

  static std::string lasting_name(hid_t group, const std::string& path, const std::string& name) {
    if (path != "/history" || !is_stored_moment_name(name)) return name;
    const Hdf5Id attribute(
        H5Aopen_by_name(group, name.c_str(), "iteration", H5P_DEFAULT, H5P_DEFAULT), name);
    std::vector<std::int64_t> iteration(
        std::max<hssize_t>(1, H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)))));
    require_copied(H5Aread(attribute, H5T_NATIVE_INT64, iteration.data()), name);
    return lasting_moment_name(iteration.front());
  }
};

std::string stored_path(const std::string& owner, const Run& run) {
  for (std::size_t i = 0; i < run.history.size(); ++i) {
    const std::string moment = "/history/" + lasting_moment_name(run.history[i]->iteration);
    if (!(owner + "/").starts_with(moment + "/")) continue;
    return "/history/" + stored_moment_name(i) + owner.substr(moment.size());
  }
  return owner.empty() ? "/" : owner;
}

hid_t open_displaced(hid_t root, const std::string& owner) {
  const std::string path = "/displaced" + owner;
  if (const hid_t group = H5Gopen2(root, path.c_str(), H5P_DEFAULT); group >= 0) return group;
  const Hdf5Id with_parents(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(with_parents, 1);
  return H5Gcreate2(root, path.c_str(), with_parents, H5P_DEFAULT, H5P_DEFAULT);
}

bool has_attribute(hid_t object, const std::string& name) {
  return H5Aexists(object, name.c_str()) > 0;
}

bool has_member(hid_t group, const std::string& name) {
  return H5Lexists(group, name.c_str(), H5P_DEFAULT) > 0;
}

}  // namespace

std::string lasting_moment_name(std::int64_t iteration) {
  return fmt::format("iteration-{}", iteration);
}

std::string stored_moment_name(std::size_t index) { return fmt::format("{:03}", index); }

bool is_stored_moment_name(const std::string& name) {
  return name.find_first_not_of("0123456789") == std::string::npos;
}

std::shared_ptr<const Additions> read_additions(const GroupReader& root, const Run& run) {
  const Inventory own = inventory_of(run);
  Additions additions;
  additions.image = GroupWriter::build_file([&](const GroupWriter& store) {
    AdditionFinder{own, store.id(), additions.owners}.visit(root.id(), "");
  });
  return additions.owners.empty() ? nullptr : std::make_shared<Additions>(std::move(additions));
}

void write_additions(const GroupWriter& root, const Run& run) {
  if (!run.additions) return;
  const GroupReader store(run.additions->image);
  for (std::size_t i = 0; i < run.additions->owners.size(); ++i) {
    const std::string& owner = run.additions->owners[i];
    const GroupReader kept = store.group(std::to_string(i));
    std::optional<Hdf5Id> home;
    if (const hid_t id = H5Oopen(root.id(), stored_path(owner, run).c_str(), H5P_DEFAULT); id >= 0)
      home.emplace(id);

    const auto put = [&](const std::string& name, auto is_taken, auto copy) {
      if (home && !is_taken(*home, name)) return copy(kept.id(), name, *home, name);
      const Hdf5Id displaced(open_displaced(root.id(), owner), "/displaced");
      std::string new_name = name;
      while (is_taken(displaced, new_name)) new_name += "_";
      copy(kept.id(), name, displaced, new_name);
    };
    for (const std::string& name : attribute_names(kept.id(), owner))
      put(name, has_attribute, copy_attribute);
    for (const std::string& name : link_names(kept.id(), owner)) put(name, has_member, copy_member);
  }
}

}  // namespace patchscope
