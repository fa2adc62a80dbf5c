"""Searches for the content benchmark, written by a model. Flickr8k's captions say which photos have each."""


def _listed(text):
    return text.split(", ")


COMMON = _listed(
    "dog, beach, snow, bike, ball, pool, grass, boat, mountain, swing, baby, car, horse, tree, wave, "
    "skateboard, surfer, guitar, crowd, tent, bench, hat, sunglasses, umbrella, slide, trampoline, "
    "fountain, bridge, rock, lake, forest, street, frisbee, soccer, football, basketball, motorcycle, "
    "kayak, snowboarder, bird, fire, flower, bubble, stick, fence, playground, sunset, sand, camera, cat,"
    " kite, rope, stairs, puppy, train, bus, balloon, costume, couch, bed, book"
)

# Unlikely in snapshots of people and dogs. Any that a caption mentions is left out of a run.
ABSENT = _listed(
    "giraffe, zebra, elephant, penguin, panda, kangaroo, crocodile, octopus, jellyfish, butterfly, "
    "spider, snake, owl, peacock, camel, gorilla, lion, tiger, dolphin, lobster, pizza, sushi, pancakes, "
    "spaghetti, pineapple, croissant, hamburger, birthday cake, wedding cake, christmas tree, fireworks, "
    "hot air balloon, helicopter, submarine, space shuttle, tractor, fire engine, steam train, cruise "
    "ship, windmill, lighthouse, eiffel tower, pyramids, volcano, northern lights, rainbow, cactus, "
    "sunflowers, mushrooms, piano, harp, chess, typewriter, microscope, washing machine, sewing machine, "
    "laptop, receipt, passport, x-ray, graduation, wedding, astronaut, robot, dinosaur, snowman, igloo, "
    "castle, operating theatre, library shelves, a cat on a sofa, a man playing the piano, a woman baking"
    " bread, children feeding a giraffe, a baby in a bathtub, a bride cutting a cake, a boy playing "
    "chess, a girl riding an elephant, an old man reading in a library, a family around a christmas tree,"
    " a plate of spaghetti, a parrot in a cage, people in a bowling alley, a dentist at work, a red "
    "tractor in a barn, a sailing boat in a storm, a classroom with a blackboard, a doctor with a "
    "stethoscope, ballet dancers on a stage, sheep on a road"
)
