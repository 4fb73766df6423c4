"""What people say while they think, and how they answer. The patterns are for text in hiragana."""

_DRAWN_OUT = "[ーぁぇぉ]"
# Seldom anything but a hesitation.
PLAIN_HESITATION = (
    f"(?:え[ーえぇ]*っ?|う[ーう]*んー*っ?|んー*っ?)と[ーぉ]*(?:(?:です)?ねー*)?|あー*の{_DRAWN_OUT}+|その{_DRAWN_OUT}+|"
    f"うー+んー*|[あえまんう]{_DRAWN_OUT}+"
)
# Each of these is also a word, or the start of one.
DOUBTFUL_HESITATION = "あー*の[うお]?|そのう?|まあー*|まっ|ああ|とー+|いー+|[あえまんう]"
HESITATION = f"{PLAIN_HESITATION}|{DOUBTFUL_HESITATION}"
YES_OR_NO = "はー?い|いい?え|いや|う?うん|ええ"
# What may stand between a first version and its restart.
FILLER = (
    "あの[ーう]?|その[ーう]?|え[ーえ]?っ?と[ーお]?|う?ー?んー?と?|ま[ーあぁ]?|[あえおう][ーっ]?|はい|なんか|こう|"
    "あれ|ほら|すみません|すいません|なんだっけ|なんだろう|なんて(?:いう|言う)か"
)
