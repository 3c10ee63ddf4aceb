"""Secrets that people say: with a few words around them, or with only the question before them."""

import json

import pytest

from judges.redaction import remove_secrets


@pytest.mark.parametrize(
    ("said", "secret"),
    [
        ("My password is marmaladesky. Log me in", "marmaladesky"),
        ("The password for the shared mailbox is Gr33n!Door", "Gr33n!Door"),
        ("Please change my password to Otter2291", "Otter2291"),
        ("Mi contraseña es Lobo#Gris4", "Lobo#Gris4"),
        ("Mein Kennwort lautet Igel$Weg19", "Igel$Weg19"),
        ("mon mot de passe est Pomme!8842", "Pomme!8842"),
        ("Мой пароль Zima#2031x", "Zima#2031x"),
        ("パスワードはSora!Umi42です", "Sora!Umi42"),
        ("비밀번호는 Bada#7710 입니다", "Bada#7710"),
        ("my PIN is 4821.", "4821"),
        ("The PIN on my debit card is 4821", "4821"),
        ("the verification code is 318 204", "318 204"),
        ("318204 is your login code", "318204"),
        ("验证码是318204，快点", "318204"),
        ("exp 04/29, CVC 518", "518"),
        ("# sshpass -p bilgepump ssh -p 22 host", "bilgepump"),
        ("mysql -uroot -pTr0mb0ne77 shop", "Tr0mb0ne77"),
        ("mysqldump -p'two words' shop", "words"),
        ("curl -s \\\n -su 'me:two words' host", "words"),
        ("redis-cli -h db -a otter ping", "otter"),
        ("docker login -u me -p otter host", "otter"),
        ("echo otter | docker login --password-stdin", "otter"),
        ("tool --password 'an otter'", "otter"),
        ("PGPASSWORD=abc psql", "abc"),
        (["sshpass", "-p", "otter", "ssh", "host"], "otter"),
        (["docker", "login", "-p", "otter"], "otter"),
        (json.dumps({"command": 'ls\nmongosh -u me -p "otter"'}), "otter"),
        ({"otp": "318204"}, "318204"),
        ({"cardPin": 4821}, "4821"),
        ({"Пароль": "zimushka"}, "zimushka"),
        (json.dumps({"验证码": "318204"}), "318204"),
    ],
    ids=str,
)
def test_a_secret_that_is_named_goes(said, secret):
    cleaned = remove_secrets({"said": said})
    assert secret not in str(cleaned) and "[REDACTED]" in str(cleaned)
    assert remove_secrets(cleaned) == cleaned


def test_a_command_without_a_secret_stays():
    for command in (
        "mysql -u root -p shop -P 3306",
        "docker run -p 80:80 mongo && mkdir -p a",
        "docker run --name mongo -p 27017:27017 mongo",
        "docker run --name mysql -p3306:3306 mysql",
        "find /var/lib/mysql -print",
        "sshpass -e ssh -p 22 host",
        'mysql -p"$DB_PASSWORD"',
        "curl --url http://host:80/a",
    ):
        assert remove_secrets(command) == command


def talk(question, answer):
    return [{"role": "assistant", "content": question}, {"role": "user", "content": answer}]


@pytest.mark.parametrize(
    ("question", "answer", "secret"),
    [
        ("What is your password?", "c0rrect&Horse", "c0rrect&Horse"),
        ("Please enter your passphrase.", "It's marmaladesky.", "marmaladesky"),
        ("I sent a code to your phone. What does it say?", "ok got it, 318204", "318204"),
        ("And the CVV?", "518", "518"),
        ("请提供您的支付密码。", "是482193", "482193"),
        ("¿Cuál es su contraseña?", "girasolverde", "girasolverde"),
    ],
)
def test_the_question_tells_that_the_answer_is_a_secret(question, answer, secret):
    messages = [*talk(question, answer), {"role": "assistant", "content": f"I tried {secret} just now."}]
    parts = [{"from": "gpt", "value": question}, {"from": "human", "value": answer}]
    assert secret not in str(remove_secrets(messages)) + str(remove_secrets(json.dumps(parts)))


@pytest.mark.parametrize(
    "clean",
    [
        talk("I need the password check: `grep -c password a.py`", "<returncode>0</returncode>"),
        talk("Would you like a new password?", "Absolutely"),
        talk("What is your user name? Then I can reset your password.", "jdoe4471"),
        talk("What is your password?", "I forgot it, order A-10442 is mine"),
        "My password is expired. The password is required, and pin 13 is high.",
        "The password reset link was sent to ann1@post.example.org",
        "password hash_v2(raw)",
        {"pin": "top", "pinned": 12345, "spin": 1200, "status_code": 4011},
    ],
    ids=str,
)
def test_talk_about_secrets_stays(clean):
    assert remove_secrets(clean) == clean


def test_a_pin_goes_where_it_stands_alone_and_not_from_ids_or_amounts():
    kept = '{"total": 4821, "id": "INV-4821", "price": "$4821.50"}'
    assert remove_secrets([{"pin": "4821"}, "try 4821", kept])[1:] == ["try [REDACTED]", kept]


def test_a_password_goes_from_a_commands_words_in_json_that_has_no_other_hint():
    call = {"arguments": json.dumps({"argv": ["zip", "out.zip", "-P", "hunter22"]})}
    assert json.loads(remove_secrets(call)["arguments"]) == {"argv": ["zip", "out.zip", "-P", "[REDACTED]"]}
