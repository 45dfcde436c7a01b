#pragma once

#include <QPointer>

#include "core/experiment/pooling/conditions.h"
#include "ui/state/workspace.h"

namespace patchscope {

/// The runs that the Compare page lists, by condition: the open runs, or those of a study.
struct Roster {
  struct Member {
    QString name;
    std::optional<Run> run;       ///< None while it waits or loads.
    QPointer<Document> document;  ///< Null for a run of a study.
    std::filesystem::path file;   ///< For a run of a study.
    QString state;                ///< Empty if there is nothing to say.
    bool failed = false;
  };

  /// They hold the finished runs, or if there are none yet, the others.
  std::vector<Condition> conditions;
  std::vector<std::vector<Member>> members;  ///< Of each condition.
};

Roster roster_of(const std::vector<Document*>& documents);
Roster roster_of(const OpenStudy& study);

/// What the scores and pictures of some conditions depend on. While two are equal, those stand.
struct Fingerprint {
  std::vector<std::shared_ptr<const void>> parts;
  std::vector<std::string> words;

  Fingerprint() = default;
  explicit Fingerprint(const std::vector<Condition>& conditions);
  bool operator==(const Fingerprint&) const = default;
};

}  // namespace patchscope
