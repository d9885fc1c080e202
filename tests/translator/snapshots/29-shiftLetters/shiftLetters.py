def shiftLetters(msg: str, key: float) -> tuple[str, int]:
    """Caesar cipher, anything that isn't a letter is left as it is

    Assumes:
        msg: text
        key: a number
    """
    secret = ""
    n = 0
    for i in range(len(msg)):
        ch = msg[i]
        if ch >= "a" and ch <= "z":
            ch = chr(int((ord(ch) - 97 + key) % 26) + 97)
            n = n + 1
        elif ch >= "A" and ch <= "Z":
            ch = chr(int((ord(ch) - 65 + key) % 26) + 65)
            n = n + 1
        secret = secret + ch
    return secret, n
