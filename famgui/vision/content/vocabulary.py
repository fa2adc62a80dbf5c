"""Texts that each photo is compared with once, when it is analysed. The model reads only English."""

from famgui.domain.topics import Topic

TOPICS = {
    Topic.DOCUMENT: "a screenshot, a text document, a receipt, a scanned form, a page of a book, "
    "a whiteboard, a screenshot of a chat, a handwritten note",
    Topic.BIRTHDAY: "a birthday party, a birthday cake with candles",
    Topic.WEDDING: "a wedding, a bride and groom",
    Topic.CHRISTMAS: "a Christmas tree, opening Christmas presents",
    Topic.HALLOWEEN: "Halloween costumes, carved pumpkins",
    Topic.GRADUATION: "a graduation",
    Topic.BEACH: "a beach, people at the beach",
    Topic.SNOW: "people in the snow, skiing",
    Topic.HIKING: "hiking in the mountains",
    Topic.CAMPING: "camping with a tent",
    Topic.SWIMMING: "a swimming pool",
    Topic.FOOTBALL: "a soccer match, a football game",
    Topic.PLAYGROUND: "a playground",
    Topic.ZOO: "animals at the zoo",
    Topic.CONCERT: "a concert",
    Topic.FIREWORKS: "fireworks",
    Topic.PICNIC: "a picnic",
    Topic.BOATING: "people in a boat",
    Topic.FUNFAIR: "an amusement park ride",
    Topic.PARADE: "a parade",
}

# What family photos ordinarily show. A topic must fit a photo better than all of these do.
ORDINARY = (
    "a man, a woman, a boy, a girl, a baby, an old person, a couple, a family, a group of people, a crowd, "
    "children playing, a portrait, a selfie, an old family photograph, a party, people eating, a meeting, "
    "people talking, people dancing, people playing sport, a person running, a person jumping, a person "
    "sitting, a person climbing, a person riding a bike, a dog, a cat, a bird, an animal, food, flowers, a "
    "garden, a park, a field, a forest, mountains, a lake, a river, the sea, the sky, a sunset, a street, a"
    " city, a building, a church, a shop, a living room, a kitchen, a bedroom, a classroom, a car, a "
    "vehicle, a toy, a painting, a sign, an object on a table"
)

# A good cover is more like the first than the second.
APPEAL = "a beautiful, sharp, well lit photo", "a blurry, dark, accidental photo"


def texts() -> list[tuple[Topic, str]]:
    """The topics' texts, and then the ordinary ones as Topic.NONE."""
    things = {**TOPICS, Topic.NONE: ORDINARY}
    return [(topic, thing) for topic, listed in things.items() for thing in listed.split(", ")]
