import re
from collections import Counter
from pathlib import Path

import regulars


def test_no_class_name_is_defined_twice():
    source = "\n".join(path.read_text("utf-8") for path in Path(regulars.__file__).parent.rglob("*.py"))
    counts = Counter(re.findall(r"^class _?(\w+)", source, re.M))
    assert len(counts) > 100
    assert [name for name, count in counts.items() if count > 1] == []
