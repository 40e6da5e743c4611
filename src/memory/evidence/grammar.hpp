#pragma once

#include "base/word_list.hpp"

// The English words by which the parser finds its way through a sentence, as split_words folds them.
namespace lumen::evidence {

// The frame of a sentence.
inline constexpr WordList k_auxiliaries{
    "is are was were be been am has have had do does did must should shall will would can may could get gets stay "
    "stays remain remains 是 为"};
inline constexpr WordList k_verbs{
    "use uses run runs live lives need needs require requires take takes keep keeps last lasts expire expires hold "
    "holds listen listens allow allows go goes went come comes send sends want wants prefer prefers likes dislikes "
    "hates happen happens contain contains include includes belong belongs become becomes handle handles"};
inline constexpr WordList k_speakers{"we i you they it there"};
inline constexpr WordList k_articles{"a an the our my its their this that some"};
inline constexpr WordList k_totals{"all every each"};
inline constexpr WordList k_prepositions{"in on at by with to from for of into as via through under over per"};
inline constexpr WordList k_times{"after before during since"};
inline constexpr WordList k_reason_words{"because since otherwise"};
inline constexpr WordList k_clause_words{"so but and while whereas which when if unless except until"};
inline constexpr WordList k_conditions{"which when if unless until whenever"};
inline constexpr WordList k_present{"is are be"};
inline constexpr WordList k_irregular_past{"was were had met saw made ran took found sent wrote built spent"};
inline constexpr WordList k_past{"was were been got"};

// They say nothing of a topic, though search keeps them. "In this repo" says nothing either.
inline constexpr WordList k_light_words{
    "use uses used using always every still now currently may get gets stay stays remain remains times able via per"
    " up out over under least less just already since so because however therefore one anymore longer instead "
    "rather never without unless except nobody nothing none neither"};
inline constexpr WordList k_here{"repo repository project codebase"};

// Before a number.
inline constexpr WordList k_lower_bounds{"least minimum min more greater over above beyond"};
inline constexpr WordList k_upper_bounds{"most maximum max up less fewer under below within"};
inline constexpr WordList k_firm_bounds{"least minimum min most maximum max"};

// How firmly, and which way, a thing is said.
inline constexpr WordList k_negations{"not no never nobody nothing none neither nor"};
inline constexpr WordList k_negative_words{
    "without avoid avoids forbidden forbid forbids banned prohibited disabled disable off reject rejects rejected "
    "refuse refuses refused skip skips skipped optional ignore ignores ignored prevent prevents blocked blocks "
    "exclude excluded excludes unsupported dislikes hates lacks empty immutable read-only denied"};
inline constexpr WordList k_restrictions{"only unless except until most sometimes usually"};
inline constexpr WordList k_doubts{"maybe might perhaps probably whether considering"};

// Change: "raised", "went up", "moved from".
inline constexpr WordList k_changes{
    "now raised lowered increased decreased reduced bumped extended shortened changed upgraded upgrading downgraded"
    " doubled halved went cut moved migrated switched renamed updated"};
inline constexpr WordList k_ways{"up down back from"};
inline constexpr WordList k_moves{
    "moved moving migrated migrating migration switched switching changed renamed upgraded downgraded raised "
    "lowered increased decreased reduced bumped extended shortened went ported rewritten rewrote cut"};

// Endings: "removed X", "X is gone", "X is no longer used", "turned off X".
inline constexpr WordList k_removals{
    "removed swapped dropped deleted retired replaced abandoned ditched stopped discontinued reverted "
    "decommissioned deprecated disabled uninstalled scrapped cancelled canceled killed"};
inline constexpr WordList k_lasting_ends{"gone deprecated obsolete retired discontinued decommissioned"};
inline constexpr WordList k_in_use{
    "used needed deployed supported available maintained exists exist running installed"};
inline constexpr WordList k_particle_verbs{"turned switched shut tore torn took taken ripped phased got"};
inline constexpr WordList k_particles{"off down out rid"};

} // namespace lumen::evidence
