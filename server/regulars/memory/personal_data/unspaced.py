"""The basic wordings in Chinese, Japanese and Korean, where words cannot be told apart by spaces."""

from regulars.memory.personal_data.contacts import GAP
from regulars.memory.personal_data.patterns import (
    DIGIT,
    UNSPACED,
    Rule,
    Words,
    needing,
)

_CJK, _LATIN = f"[{UNSPACED}]", "[a-z0-9_@][a-z0-9_.@#!-]{2,40}"
_COPULA = r"\s?(?:是|为|為|叫|は|が|는|은|:)?\s?"

WITHOUT_SPACES = [
    # "我今年12岁"
    Rule(
        "age",
        r"(?:(?:我|你|私|僕|俺|나|저|난|전)[今年才已经經快はもうまだ는도、\s]{0,5}|^(?:今年)?)(\d\d?|[一二]?十[一二三四五六七八九]?|[六七八九]"
        r"|열\s?[한두세네]?)\s?[岁歲歳才살]",
        needing("岁歲歳才살"),
    ),
    # "电话是13800138000"
    Rule(
        "phone", rf"(?:电话|電話|手机|手機|番号|번호)\D{{0,6}}(\d(?:{GAP}\d){{6,14}})", needing("话話机機番번", DIGIT)
    ),
    # "我的微信是mira2013"
    Rule(
        "handle",
        rf"(?:微信|抖音|(?<![a-z])(?:qq|line|discord)|ライン|インスタ|ディスコード|카톡|디코|디스코드|인스타)\s?(?:号|號|の?id|아이디)?{_COPULA}"
        rf"({_LATIN})",
        needing("微抖是号はラスデ톡디스"),
    ),
    # "パスワードはneko123"
    Rule("password", rf"(?:密码|密碼|パスワード|비밀번호|비번){_COPULA}({_LATIN})", needing("密パ비")),
    # "本名は山田太郎です"
    Rule(
        "name",
        rf"(?:真名|全名|本名|フルネーム|본명|실명){_COPULA}((?:(?!です|だよ|이야|입니){_CJK}){{2,8}})",
        needing("名フ명"),
    ),
    # "我住在朝阳路12号"
    Rule(
        "address",
        rf"(?:住在|地址是|住所は|주소는)\s?((?=[^,。]{{0,30}}(?:\d|[路街号號]|丁目))(?:(?!です|이야){_CJK}|[\d\s-]){{3,40}})",
        needing("住址소"),
    ),
    # "서울시 테헤란로 12에 살아요"
    Rule(
        "address",
        rf"((?:{_CJK}{{1,6}}[시구동]\s){{0,3}}{_CJK}{{1,8}}[로길]\s?\d[\d-]{{0,6}})(?=.{{0,8}}살)",
        needing("로길", DIGIT),
    ),
    # "我在阳光小学"
    Rule(
        "school",
        rf"(?:在|是|上|は|^|\s)((?:(?![在是上は的の我私僕]){_CJK}){{2,10}}(?:小学校?|中学校?|小學|中學|高校|초등학교|중학교|고등학교))",
        needing("学學校교"),
        unless=Words("魔 법"),
    ),
]
