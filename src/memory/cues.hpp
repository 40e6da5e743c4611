#pragma once

#include <string_view>

// The phrases by which capture knows a sentence, between bars. They are matched against whole words as split_words
// folds them. "^" stands for the start of a clause, after any filler, "$" for the end of the sentence, "*" for any
// words or none, and "*ing" for a word with that ending.
namespace lumen::cues {

inline constexpr std::string_view k_decision =
    "decided|decision is|decision was|^ decision ^|we agreed|team agreed|^ agreed to|settled on|settle on|"
    "lets go with|will go with|are going with|am going with|^ going with|^ go with|we went with|lets use|lets stick|"
    "lets keep|lets switch|lets drop|lets adopt|lets standardize|lets standardise|lets stay|will stick|"
    "sticking with|^ stick with|staying on|staying with|we chose|have chosen|we picked|we opted|we are switching|"
    "we are moving|we are migrating|we are dropping|we are keeping|we are adopting|we switched|we moved|we migrated|"
    "we dropped|we have switched|we have moved|we have migrated|ruled out|we are not going to|we no longer|"
    "^ the plan is|final answer|final call|it is $|it is then|lets move to|lets migrate|it is ^|we are going to|"
    "^ we will|^ so we will|and we will|lets just keep|lets just use|lets just go with|we are not supporting|we are "
    "not doing|"
    "we are not using|we are using * from now|standardize on|standardise on|we are replacing|we are deprecating|"
    "signed off on|out of scope|is the way to go|^ we are sticking|lets not|standardizing on|standardising on|"
    "we will use";

// A choice made in passing counts only with its reason or what it was preferred to.
inline constexpr std::string_view k_choice =
    "i chose|i went with|i picked|i opted|i switched|i have switched|i kept|i will use|^ chose|^ went with|^ opted|"
    "^ switched|^ use|we use|we should use|^ switch to|^ lets|i am using|^ go ahead with|we want|^ keep";
inline constexpr std::string_view k_alternative = "instead of|rather than|over|in favor of|in favour of|^ not";

inline constexpr std::string_view k_preference =
    "^ always|^ never|we always|we never|i always want|i never want|should always|should never|must always|"
    "must never|you always need|do not ever|i prefer|we prefer|^ prefer|i would prefer|i would rather|my preference|"
    "i like my|^ reply in|^ answer in|^ respond in|i like to|i like it when|we like to|i do not like|i dislike|i "
    "hate|can not stand|not a fan of|"
    "from now on|going forward|in future|in the future|from here on|next time|as a rule|our convention|"
    "by convention|convention is|convention here|our policy|policy is|rule is|house style|^ rule ^|every time you|"
    "any time you|^ avoid|^ do not use|^ only use|^ no more|not allowed|off limits|^ remember that|^ remember to|"
    "^ remember ^|keep in mind|bear in mind|for future reference|^ stop *ing|^ we use|^ we do not|^ we keep|"
    "^ we only|^ we follow|^ we write|^ we name|^ we put|i do not want any|i do not want you|i want you to always|"
    "^ when you add|^ when you change|^ when you write|^ when you create|^ when you make|^ when you edit|"
    "^ when adding|^ when writing|^ whenever|^ do not * without|^ ask * before|^ check with me|i always|is banned|"
    "are banned|is forbidden";

// An order or a wish is a standing one if it covers a whole kind of thing.
inline constexpr std::string_view k_order =
    "must|should|has to|have to|need to|needs to|i want|i like|i expect|^ make sure|^ do not|^ use|^ keep|^ write|"
    "^ put|^ run|^ ask|^ no";
inline constexpr std::string_view k_general =
    "always|never|every|all new|any new|everywhere|anywhere|ever|in this repo|in this project|in this codebase|"
    "in general|by default|without asking|unless i|before committing|before pushing|before you commit|"
    "before you push|commit messages|your answers|your replies|everything|anything|any|each|^ when you|in our|"
    "for new|code comments";

inline constexpr std::string_view k_objection =
    "^ no ^|^ no no|^ wrong|you keep|^ no $|^ nope|^ actually|^ correction|^ not quite|^ incorrect|that is wrong|that "
    "is not right|"
    "that is incorrect|that is not correct|that is not how|that is not true|that is outdated|that is out of date|"
    "you are wrong|you got that wrong|i told you|i already said|you used the wrong|that is the wrong|not anymore";
inline constexpr std::string_view k_contrast =
    "^ not|no longer|anymore|was removed|was renamed|is deprecated|it is * now $|you are editing the|the wrong";
inline constexpr std::string_view k_admission = "you are right|i was wrong|my mistake|i stand corrected";
inline constexpr std::string_view k_assertion =
    "is|are|use|uses|live|lives|go|goes|runs|has|have|needs|takes|returns|expects|comes|come|belong|belongs|must|"
    "listens|we|our|was|were|stores|requires|means|handles|only";

inline constexpr std::string_view k_cause =
    "root cause|caused by|the cause was|the cause is|^ cause ^|culprit|problem was|issue was|bug was|turns out|"
    "turned out|failed because|fails because|failing because|broke because|crashed because|crashes because|"
    "crashing because|happened because|happens because|flaky because|slow because|was due to|were due to|came from|"
    "stems from|stemmed from|which caused|traced it to|traced to|down to a|which is why|that is why|occurs because|"
    "occurred because|^ the problem is|^ the issue is|^ the bug is|the reason * was|the reason * is that|"
    "error * because|fail * because|is due to|^ i found it|^ found it|^ figured it out|was failing * because|which "
    "made|causing";
inline constexpr std::string_view k_remedy =
    "fixed it|fixed this|fixed that|fixes it|fixes this|^ fix ^|solved it|resolved it|solution was|solution is|"
    "work around|worked around|did the trick|the trick is|the trick was|went away after|goes away if|to fix it|"
    "to fix this|fixed * by|solved * by|resolved * by|resolves it|solves it|^ the fix|^ workaround|the workaround|"
    "as a workaround|working * had to|works * had to|passes now|works now|works after|works once";
inline constexpr std::string_view k_change =
    "fixed|i changed|i added|i moved|i replaced|i set|i removed|i switched|i wrapped|i pinned|i made|i updated|"
    "i have|now|^ adding|^ setting|^ changing|^ moving|^ pinning|^ switching|^ added|^ changed|^ moved|^ set|"
    "^ raising|^ increasing|^ removing|^ using|^ upgrading|i raised|i increased";

inline constexpr std::string_view k_reason = "because|since|so that|^ so|due to|otherwise|to avoid|reason|^ as";
inline constexpr std::string_view k_follow_up =
    "^ it|^ they|^ that way|^ this way|^ this avoids|^ this keeps|^ that keeps|^ this means|^ we need|^ we already|"
    "^ we do not|^ we only|too|^ the team|instead";

inline constexpr std::string_view k_pointer = "go with it|go with that|going with that|lets use it|lets use that";

inline constexpr std::string_view k_doubt =
    "maybe|perhaps|might|probably|possibly|not sure|i wonder|i guess|i suspect|could be|we could|may be|whether|"
    "not decided|not yet decided|undecided|^ if we|^ what if|^ suppose|^ should we|^ should i|^ can you|^ could you|"
    "^ do you|^ why|^ how|^ is it|^ is there|^ once we|^ once you|no idea|do not know|^ what|^ would you|^ does";
inline constexpr std::string_view k_passing =
    "for now|this time|just this once|right now|today|tomorrow|tonight|for the moment|temporarily|for this one|"
    "yet $|never mind|^ let me|let me know|i will now|now i will|next i will|^ first i|i will look|i will check|"
    "i will investigate|to find the|show me|need to see|want to see|to find out|looking for|looking into|^ find|^ "
    "investigate|^ explain|^ tell me|"
    "^ figure out|no worries|no problem|no rush|typo|^ looks good|^ thanks for|^ thank you for|i meant|the other|"
    "not working|we will see|we will need|we will do|we will talk|we will come back|later|we do not have time|"
    "^ lets see|^ lets look|^ lets check|^ lets try|^ lets start|^ lets run|^ lets fix|this function|this file|"
    "this line";

} // namespace lumen::cues
