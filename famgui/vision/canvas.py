from famgui.vision.pyramid import Pyramid

Canvas = Pyramid
